// A priority queue lends out no iterator, so checking its own would only make it ten times slower.
#pragma once
#include <bits/stl_heap.h>

#ifdef _GLIBCXX_DEBUG
#define push_heap(a, b, less) push_heap(__gnu_debug::__unsafe(a), __gnu_debug::__unsafe(b), less)
#define pop_heap(a, b, less) pop_heap(__gnu_debug::__unsafe(a), __gnu_debug::__unsafe(b), less)
#endif

#include_next <bits/stl_queue.h>

#undef push_heap
#undef pop_heap
