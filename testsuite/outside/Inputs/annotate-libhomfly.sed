# SPDX-License-Identifier: MIT
# Puts G1WB_REF on each pointer field of a struct. For sed -E.
/^struct [A-Za-z]+\s*(\/\*.*)?$/,/^\};/ s/^([a-zA-Z ]+\*)( *[a-z]+;)/\1G1WB_REF \2/
# The plugin warns where the address of such a field goes to a plain `node **`.
s/\bnode( +)\*\*/node\1*G1WB_REF */g
s/^( +)\*\*t2,/\1*G1WB_REF *t2,/
