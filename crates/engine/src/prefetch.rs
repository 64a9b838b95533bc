//! In a large room, waiting for memory is most of a tick. These are hints, so no address need be valid.

use branches::prefetch_read_data;

const LINE_BYTES: usize = 64;

/// Asks the processor for all of a value that will soon be read.
#[inline]
pub fn prefetch<T>(value: *const T) {
    // A value that is so aligned ends on no further line than its size takes.
    let slack = align_of::<T>().min(size_of::<T>()).min(LINE_BYTES).saturating_sub(1);
    prefetch_bytes(value.cast(), size_of::<T>() - slack);
}

#[inline]
pub fn prefetch_bytes(start: *const u8, size: usize) {
    for offset in (0..size).step_by(LINE_BYTES) {
        prefetch_read_data::<_, 0>(start.wrapping_add(offset));
    }
    if size % LINE_BYTES != 1 {
        prefetch_read_data::<_, 0>(start.wrapping_add(size.saturating_sub(1)));
    }
}
