//! Keys that collide in hash tables, and words with many repeats.

use std::collections::HashSet;

use crate::shape::expr::Interval;

/// Makes values for this many places, which take them in a cycle. `None` if there is no room.
pub type Sequence = fn(Interval, usize) -> Option<Vec<i128>>;

/// Every value from the lowest up, which gives the largest MEX and the longest run.
pub fn consecutive(interval: Interval, count: usize) -> Option<Vec<i128>> {
    (count > 1 && !interval.is_empty())
        .then(|| (interval.low..=interval.high).take(count).collect())
}

/// The highest value in just over half of the places, with the others as different as they can be.
pub fn bare_majority(interval: Interval, count: usize) -> Option<Vec<i128>> {
    let others = interval.high - interval.low;
    let value = |place: usize| match place.is_multiple_of(2) || place + 1 == count {
        true => interval.high,
        false => interval.low + (place / 2) as i128 % others,
    };
    (count > 2 && others > 0).then(|| (0..count).map(value).collect())
}

/// The bucket counts through which an `unordered_map` grows in current versions of g++.
pub fn against_libstdcxx(interval: Interval, count: usize) -> Option<Vec<i128>> {
    const BUCKETS: [i128; 10] =
        [541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061];
    multiples(&BUCKETS, interval, count)
}

/// The same for the versions around g++ 7, whose tables start smaller.
pub fn against_old_libstdcxx(interval: Interval, count: usize) -> Option<Vec<i128>> {
    const BUCKETS: [i128; 10] =
        [709, 1493, 3209, 6427, 12_983, 26_267, 53_201, 107_897, 218_971, 444_487];
    multiples(&BUCKETS, interval, count)
}

/// An integer is its own hash, so multiples of the bucket count share a bucket. There are enough of
/// them for the table to grow to that count, and too few for it to grow further.
fn multiples(bucket_counts: &[i128], interval: Interval, count: usize) -> Option<Vec<i128>> {
    let first = interval.low.max(0);
    let keys_for = |buckets: i128| buckets * 3 / 4;
    let fits = |&&buckets: &&i128| {
        keys_for(buckets) <= count as i128 && first + keys_for(buckets) * buckets <= interval.high
    };
    let buckets = *bucket_counts.iter().rfind(fits)?;
    Some((1..=keys_for(buckets)).map(|factor| first + factor * buckets).collect())
}

pub fn against_python_dict(interval: Interval, count: usize) -> Option<Vec<i128>> {
    on_probe_path(interval, count, 0)
}

pub fn against_python_set(interval: Interval, count: usize) -> Option<Vec<i128>> {
    on_probe_path(interval, count, 9)
}

/// Keys that fill the slots which CPython probes for one more key, and then that key over and over.
/// After each jump it also probes the next `linear_probes` slots.
fn on_probe_path(interval: Interval, count: usize, linear_probes: i128) -> Option<Vec<i128>> {
    // Both a set and a dict have a table of one of these sizes when 3/8 of it is filled.
    let fits = |&slots: &i128| slots * 3 / 4 <= count as i128 && slots < interval.high;
    let slots = [1 << 17, 1 << 15, 1 << 13, 1 << 11].into_iter().find(fits)?;
    let (victim, mut keys, mut taken) = (slots + 1, Vec::new(), HashSet::new());
    let (mut slot, mut perturbation) = (victim % slots, victim);
    while (keys.len() as i128) < slots * 3 / 8 {
        let last = if slot + linear_probes < slots { slot + linear_probes } else { slot };
        let free = (slot..=last).filter(|&slot| taken.insert(slot));
        keys.extend(free.map(|slot| if slot == 0 { slots } else { slot }));
        perturbation >>= 5;
        slot = (slot * 5 + 1 + perturbation) % slots;
    }
    keys.resize(count, victim);
    // Adding a multiple of the table's size would change the victim's path, so nothing is added.
    (interval.low <= 1).then_some(keys)
}

/// `aaab` over and over, where the period is the root of the length.
pub fn periodic(interval: Interval, count: usize) -> Option<Vec<i128>> {
    odd_one_last(interval, count.isqrt().max(3))
}

pub fn odd_one_last(interval: Interval, count: usize) -> Option<Vec<i128>> {
    two_letters(interval, (1..=count).map(|place| place == count))
}

pub fn fibonacci(interval: Interval, count: usize) -> Option<Vec<i128>> {
    let (mut word, mut previous_length) = (vec![false, true], 1);
    while word.len() < count {
        let length = word.len();
        word.extend_from_within(..previous_length);
        previous_length = length;
    }
    two_letters(interval, word)
}

/// Its halves collide under any polynomial hash modulo 2^64.
pub fn thue_morse(interval: Interval, count: usize) -> Option<Vec<i128>> {
    two_letters(interval, (0..count).map(|place| place.count_ones() % 2 == 1))
}

fn two_letters(interval: Interval, word: impl IntoIterator<Item = bool>) -> Option<Vec<i128>> {
    let letter = |is_second| interval.low + i128::from(is_second);
    (interval.low < interval.high).then(|| word.into_iter().map(letter).collect())
}
