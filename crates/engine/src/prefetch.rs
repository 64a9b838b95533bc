//! In a large room, waiting for memory is most of a tick.

const LINE_BYTES: usize = 64;

/// Asks the processor for all of a value that will soon be read. The address need not be valid.
#[inline]
pub fn prefetch<T>(value: *const T) {
    let (start, size) = (value.cast::<u8>(), size_of::<T>());
    for offset in (0..size).step_by(LINE_BYTES) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(offset));
    }
    if align_of::<T>() < size.min(LINE_BYTES) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(size - 1));
    }
}
