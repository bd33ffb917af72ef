# SPDX-License-Identifier: MIT
# For Lua's lobject.h and lstate.h: annotates each struct member that points to a collected object,
# or to an array of such pointers.
s/^( +(struct )?(GCObject|TString|Table|Proto|UpVal|lua_State) \*)(\*?\w+(\[\w+\])*;)/\1G1WB_REF \4/
s/(GCObject \*)(next;|gclist$)/\1G1WB_REF \2/
