// Each erase would visit every iterator that is kept for its container, to mark those that it
// invalidates. It does so only while there are few. The address sanitizer still sees a freed node.
#pragma once
#include_next <debug/safe_sequence.h>

#if __cplusplus >= 201103L
// It declares a member of the name below, so it has to come before that is a macro.
#include <debug/safe_unordered_container.h>

inline bool __judge_has_few_iterators(const __gnu_debug::_Safe_sequence_base& container) {
    int count = 0;
    for (auto it = container._M_iterators; it && count < 64; it = it->_M_next) ++count;
    for (auto it = container._M_const_iterators; it && count < 64; it = it->_M_next) ++count;
    return count < 64;
}

// Every call is a statement that starts with `this->`.
#define _M_invalidate_if(...) \
    _M_version, __judge_has_few_iterators(*this) ? this->_M_invalidate_if(__VA_ARGS__) : void()
#endif
