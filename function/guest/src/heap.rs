//! The guest's allocator: a free list for each size up to 64 KiB, in front of the standard one.
//!
//! A call makes thousands of small, short-lived strings and maps. The standard allocator splits and
//! joins blocks for each. This one reuses a block as it is, so its memory serves no other size
//! until the call ends.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// Every block is aligned to this.
const STEP: usize = 16;

/// Sizes go up in steps to here, and then double.
const STEPPED: usize = 1 << 10;
const LARGEST: usize = 64 << 10;
const SIZES: usize = STEPPED / STEP + (LARGEST / STEPPED).ilog2() as usize;

/// What blocks are cut from.
#[repr(align(16))]
pub struct Chunk(pub [u8; 8 * LARGEST]);

pub struct Heap {
    /// A free block begins with the address of the next.
    free: [Cell<*mut u8>; SIZES],
    /// The start and length of the newest chunk's unused end.
    rest: Cell<(*mut u8, usize)>,
}

// SAFETY: without atomics, a WebAssembly module has one thread.
#[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
unsafe impl Sync for Heap {}

impl Heap {
    pub const fn new(first: &'static mut Chunk) -> Self {
        Self {
            free: [const { Cell::new(ptr::null_mut()) }; SIZES],
            rest: Cell::new((first.0.as_mut_ptr(), size_of::<Chunk>())),
        }
    }

    /// The free list for a layout and the size of its blocks, unless it is left to `System`.
    #[inline(always)]
    fn list(&self, layout: Layout) -> Option<(&Cell<*mut u8>, usize)> {
        let (index, size) = if layout.size() <= STEPPED {
            (layout.size().wrapping_sub(1) / STEP, layout.size().next_multiple_of(STEP))
        } else {
            let size = layout.size().next_power_of_two();
            (STEPPED / STEP - 1 + (size / STEPPED).ilog2() as usize, size)
        };
        self.free.get(index).filter(|_| layout.align() <= STEP).map(|list| (list, size))
    }

    #[inline(always)]
    fn cut(&self, size: usize) -> *mut u8 {
        let (start, length) = match self.rest.get() {
            (start, length) if length >= size => (start, length),
            // SAFETY: a chunk is not empty.
            _ => (unsafe { System.alloc(Layout::new::<Chunk>()) }, size_of::<Chunk>()),
        };
        if !start.is_null() {
            self.rest.set((start.wrapping_add(size), length - size));
        }
        start
    }
}

// SAFETY: a layout always leads to the same list, or always to `System`. A list's blocks are as
// large and as aligned as any layout that leads to it, and have room for an address.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match self.list(layout) {
            None => unsafe { System.alloc(layout) },
            Some((list, size)) if list.get().is_null() => self.cut(size),
            Some((list, _)) => list.replace(unsafe { list.get().cast::<*mut u8>().read() }),
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.list(layout) {
            None => unsafe { System.dealloc(block, layout) },
            Some((list, _)) => unsafe { block.cast::<*mut u8>().write(list.replace(block)) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        match (self.list(old), self.list(new)) {
            (None, None) => unsafe { System.realloc(block, old, size) },
            (Some((_, from)), Some((_, to))) if from == to => block,
            _ => unsafe {
                let moved = self.alloc(new);
                if !moved.is_null() {
                    block.copy_to_nonoverlapping(moved, size.min(old.size()));
                    self.dealloc(block, old);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heap() -> Heap {
        Heap::new(Box::leak(Box::new(Chunk([0; _]))))
    }

    #[test]
    fn blocks_are_aligned_and_keep_their_bytes_among_others() {
        let heap = heap();
        let sizes = (1..1100).chain((11..18).flat_map(|n| [(1 << n) - 1, 1 << n, (1 << n) + 1]));
        let layouts =
            sizes.flat_map(|size| [1, 16, 64].map(|to| Layout::from_size_align(size, to)));
        let mut blocks = Vec::new();
        // SAFETY: each block is used within its layout, and freed once.
        unsafe {
            for (number, layout) in layouts.flatten().enumerate() {
                let (block, mark) = (heap.alloc(layout), number as u8);
                block.write_bytes(mark, layout.size());
                // Smaller and larger, within a size, across sizes, and past the largest.
                let new =
                    Layout::from_size_align(1 + layout.size() * (number % 7) / 3, layout.align())
                        .unwrap();
                let block = heap.realloc(block, layout, new.size());
                let kept = std::slice::from_raw_parts(block, layout.size().min(new.size()));
                assert!(kept.iter().all(|byte| *byte == mark), "{layout:?} to {new:?}");
                block.write_bytes(mark, new.size());
                blocks.push((block, new, mark));
            }
            for (block, layout, mark) in blocks {
                assert_eq!(block.addr() % layout.align(), 0);
                assert!(
                    std::slice::from_raw_parts(block, layout.size()) == vec![mark; layout.size()]
                );
                heap.dealloc(block, layout);
            }
        }
    }

    #[test]
    fn a_freed_block_is_used_again() {
        let (heap, layout) = (heap(), Layout::new::<[u8; 40]>());
        // SAFETY: the block is freed with its layout, and never read.
        unsafe {
            let block = heap.alloc(layout);
            heap.dealloc(block, layout);
            assert_eq!(heap.alloc(layout), block);
            assert_ne!(heap.alloc(layout), block);
        }
    }
}
