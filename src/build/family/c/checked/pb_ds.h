// A policy-based container would check its whole structure on each call. That is a test of the
// library and not of its user, so it is switched off. The standard headers keep their checks.
#include <bits/stdc++.h>

#pragma push_macro("_GLIBCXX_DEBUG")
#pragma push_macro("_GLIBCXX_DEBUG_ONLY")
#pragma push_macro("_GLIBCXX_DEBUG_ASSERT")
#undef _GLIBCXX_DEBUG
#undef _GLIBCXX_DEBUG_ONLY
#undef _GLIBCXX_DEBUG_ASSERT
#define _GLIBCXX_DEBUG_ONLY(statement)
#define _GLIBCXX_DEBUG_ASSERT(condition)

#include_next <ext/pb_ds/HEADER>

#pragma pop_macro("_GLIBCXX_DEBUG_ASSERT")
#pragma pop_macro("_GLIBCXX_DEBUG_ONLY")
#pragma pop_macro("_GLIBCXX_DEBUG")
