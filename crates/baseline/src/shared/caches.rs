//! The steps of running a handler that both inline paths and stubs take.

use upshift_abi::CellState;

use crate::prelude::*;
use cache::*;

impl<E: Environment> Emitter<E> {
    /// Searches the `WeakPairs` in `HANDLER` for `SHAPE`, and leaves the handler word there.
    pub fn scan_polymorphic(&mut self, miss: Label) {
        let (pair, end) = (HANDLER, SPARE);
        let shape = narrow_field(pair, layout::WeakPairs::SIZE);
        self.load(W32, end, narrow_field(pair, layout::WeakPairs::length));
        self.lea(W32, end, pair.indexed(end, 4, 0));
        let again = self.here();
        self.branch(Equal, W32, pair, end, miss);
        self.add(W32, pair, pair, layout::WeakPairs::ITEM_SIZE);
        self.branch(
            NotEqual,
            W32,
            SHAPE,
            shape.offset(-layout::WeakPairs::ITEM_SIZE),
            again,
        );
        self.load(W32, HANDLER, shape.offset(4 - layout::WeakPairs::ITEM_SIZE));
    }

    /// Checks the validity cell of the `Handler` object in `HANDLER`, and loads its data.
    pub fn open_handler_object(&mut self, miss: Label) {
        self.load(W32, DATA, narrow_field(HANDLER, layout::Handler::validity));
        self.branch_if_invalid(DATA, miss);
        self.load(W32, DATA, narrow_field(HANDLER, layout::Handler::data));
    }

    /// Loads the value of a cell, given as a cage offset, unless it has the hole there.
    pub fn load_cell(&mut self, cell: Register, hole: Label) {
        let value = narrow_field(cell, layout::PropertyCell::value);
        self.load(W32, ACCUMULATOR, value);
        self.branch_if_is(ACCUMULATOR, immortal::HOLE, hole);
        self.widen(ACCUMULATOR);
    }

    /// Stores the accumulator in a writable cell that takes any value, or that takes Smis.
    pub fn store_cell(&mut self, cell: Register, other: Label) {
        const _: () = assert!(CellState::Mutable as u32 == 0 && CellState::Smi as u32 == 1);
        const _: () =
            assert!(layout::PropertyCell::is_read_only == layout::PropertyCell::state_bits + 2);
        // Read as one word, the state and the read-only flag plus the value's tag come to at most 1,
        // or the state is `Mutable`.
        self.and(W32, SPARE, ACCUMULATOR, POINTER_TAG);
        let state = narrow_field(cell, layout::PropertyCell::state_bits);
        self.add(W32, SPARE, SPARE, state);
        self.branch(Above, W32, SPARE, 1, other);
        let value = narrow_field(cell, layout::PropertyCell::value);
        self.store_with_barrier(value, ACCUMULATOR, SPARE);
    }
}
