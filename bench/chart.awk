# SPDX-License-Identifier: MIT
# Draws the rows "| kernel | none | expert | fenced | card | plugin | fast |", which give the instructions
# that each barrier adds. A bar is the kernel's whole count, with the expert's at 1.
BEGIN {
  split("no barrier,plugin,tune=fast", names, ",")
  split("#b8b8b8,#2060c0,#e0a040", colours, ",")
  left = 110; unit = 290; top = 40; row = 44
}
{
  y = top + (NR - 1) * row
  bars = bars sprintf("<text x='%d' y='%d' text-anchor='end'>%s</text>\n", left - 8, y + 22, $2)
  for (i = 1; i <= 3; i++) {
    share = ($3 + (i > 1 ? $(5 + i) : 0)) / ($3 + $4)
    width = share * unit
    bars = bars sprintf("<rect x='%d' y='%d' width='%d' height='11' fill='%s'/>", left, y + 12 * (i - 1), width, colours[i])
    bars = bars sprintf("<text x='%d' y='%d' font-size='10'>%.2f</text>\n", left + width + 4, y + 12 * i - 3, share)
  }
}
END {
  bottom = top + NR * row
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='680' height='%d' font-family='sans-serif' font-size='12'>\n", bottom + 30
  print "<rect width='100%' height='100%' fill='white'/>"
  print "<text x='10' y='20' font-weight='bold'>All instructions on x86-64, as a ratio to those with an expert's barriers</text>"
  printf "<path d='M%d %dV%d' stroke='#444' stroke-dasharray='3'/>", left + unit, top - 6, bottom
  printf "<text x='%d' y='%d' text-anchor='middle'>expert</text>\n%s", left + unit, bottom + 16, bars
  for (i = 1; i <= 3; i++) {
    printf "<rect x='%d' y='%d' width='11' height='11' fill='%s'/>", left + 100 * (i - 1), bottom + 6, colours[i]
    printf "<text x='%d' y='%d'>%s</text>\n", left + 100 * (i - 1) + 15, bottom + 16, names[i]
  }
  print "</svg>"
}
