//! The names of the methods that the standard library's traits have.

/// Those of the stable traits in `any`, `borrow`, `clone`, `cmp`, `convert`, `default`, `error`,
/// `fmt`, `hash`, `io`, `iter`, `ops`, `str` and `string`, as of Rust 1.95.
const NAMES: &str = "\
    add add_assign all any as_mut as_ref bitand bitand_assign bitor bitor_assign bitxor \
    bitxor_assign borrow borrow_mut build_hasher by_ref bytes cause chain clamp clone clone_from \
    clone_into cloned cmp collect consume contains copied count cycle default deref deref_mut \
    description div div_assign downcast downcast_mut downcast_ref drop end_bound enumerate eq \
    extend fill_buf filter filter_map find find_map finish flat_map flatten flush fmt fold \
    for_each from from_iter from_str fuse ge gt hash hash_one hash_slice index index_mut inspect \
    into into_iter is is_sorted is_sorted_by is_sorted_by_key is_terminal last le len lines lt \
    map map_while max max_by max_by_key min min_by min_by_key mul mul_assign ne neg next \
    next_back not nth nth_back partial_cmp partition peekable position product read read_exact \
    read_line read_to_end read_to_string read_until read_vectored reduce rem rem_assign rev \
    rewind rfind rfold rposition scan seek seek_relative shl shl_assign shr shr_assign size_hint \
    skip skip_until skip_while source split start_bound step_by stream_position sub sub_assign \
    sum take take_while to_owned to_string try_fold try_for_each try_from try_into try_rfold \
    type_id unzip write write_all write_char write_fmt write_i128 write_i16 write_i32 write_i64 \
    write_i8 write_isize write_str write_u128 write_u16 write_u32 write_u64 write_u8 write_usize \
    write_vectored zip";

pub fn contains(name: &str) -> bool {
    NAMES.split(' ').any(|known| known == name)
}
