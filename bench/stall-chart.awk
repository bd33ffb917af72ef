# SPDX-License-Identifier: MIT
# Draws the rows "workload|peer|milliseconds" as bars on a logarithmic scale, from 0.1 to 1000.
BEGIN { left = 160; decade = 120; y = top = 34 }
$1 != workload {
  workload = $1
  bars = bars sprintf("<text x='10' y='%d' font-weight='bold'>%s</text>\n", y + 16, workload)
  y += 22
}
{
  width = $3 > 0.1 ? log($3 / 0.1) / log(10) * decade : 1
  bars = bars sprintf("<text x='%d' y='%d' text-anchor='end'>%s</text>", left - 8, y + 10, $2)
  bars = bars sprintf("<rect x='%d' y='%d' width='%d' height='11' fill='%s'/>", left, y, width, $2 == "g1wb" ? "#2060c0" : "#b8b8b8")
  bars = bars sprintf("<text x='%d' y='%d' font-size='10'>%s</text>\n", left + width + 4, y + 9, $3)
  y += 14
}
END {
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='710' height='%d' font-family='sans-serif' font-size='12'>\n", y + 30
  print "<rect width='100%' height='100%' fill='white'/>"
  print "<text x='10' y='20' font-weight='bold'>The longest stall that the program sees, in ms</text>"
  for (i = 0; i <= 4; i++) {
    printf "<path d='M%d %dV%d' stroke='#ddd'/>", left + i * decade, top + 16, y + 4
    printf "<text x='%d' y='%d' text-anchor='middle'>%g</text>\n", left + i * decade, y + 18, 10 ^ (i - 1)
  }
  printf "%s</svg>\n", bars
}
