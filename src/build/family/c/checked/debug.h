// A binary search and a heap operation would check their whole range, which turns O(log n) into
// O(n). They do so only where it is short.
#include_next <debug/debug.h>

#ifdef _GLIBCXX_DEBUG
#define __judge_if_short(check, first, last) \
    do { if (std::distance(first, last) <= 32) { check; } } while (false)

#undef __glibcxx_requires_heap
#undef __glibcxx_requires_heap_pred
#undef __glibcxx_requires_partitioned_lower
#undef __glibcxx_requires_partitioned_lower_pred
#undef __glibcxx_requires_partitioned_upper
#undef __glibcxx_requires_partitioned_upper_pred

#define __glibcxx_requires_heap(a, b) __judge_if_short(__glibcxx_check_heap(a, b), a, b)
#define __glibcxx_requires_heap_pred(a, b, less) \
    __judge_if_short(__glibcxx_check_heap_pred(a, b, less), a, b)
#define __glibcxx_requires_partitioned_lower(a, b, x) \
    __judge_if_short(__glibcxx_check_partitioned_lower(a, b, x), a, b)
#define __glibcxx_requires_partitioned_lower_pred(a, b, x, less) \
    __judge_if_short(__glibcxx_check_partitioned_lower_pred(a, b, x, less), a, b)
#define __glibcxx_requires_partitioned_upper(a, b, x) \
    __judge_if_short(__glibcxx_check_partitioned_upper(a, b, x), a, b)
#define __glibcxx_requires_partitioned_upper_pred(a, b, x, less) \
    __judge_if_short(__glibcxx_check_partitioned_upper_pred(a, b, x, less), a, b)
#endif
