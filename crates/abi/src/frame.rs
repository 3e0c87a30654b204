//! Frames, and the one calling convention of all tiers.
//!
//! The caller pushes padding to keep the stack 16-byte aligned, then undefined for each missing
//! parameter (up to `ClosureSite::parameter_count`), then the arguments from last to first, then
//! the receiver. It calls `ClosureSite::entry` with the callee in the second C argument register,
//! the new target (undefined for a call) in the third and the number of arguments, without the
//! receiver or padding, zero-extended in the fourth. The result is in `masm`'s `RESULT`. The
//! caller pops. Only the frame pointer and the cage register survive.
//!
//! Exceptions never return: the unwinder walks the frame pointers to a handler or an entry frame.
//! The collector scans the stack conservatively, so a frame may hold raw words anywhere, and an
//! object that a frame or a callee-saved register points to does not move.

use upshift_bytecode::Register;

// Offsets from the frame pointer, in every frame of a function.
pub const FIRST_ARGUMENT: i32 = Register::parameter(0).frame_offset();
pub const RECEIVER: i32 = Register::THIS.frame_offset();
pub const RETURN_ADDRESS: i32 = 8;
pub const CALLER: i32 = 0;
/// The running function; in any other frame a [`Marker`].
pub const FUNCTION: i32 = Register::CLOSURE.frame_offset();
pub const ARGUMENT_COUNT: i32 = -16;

/// Also in interpreter, baseline and native frames.
pub const NEW_TARGET: i32 = Register::NEW_TARGET.frame_offset();

// Also in interpreter and baseline frames. The local registers follow.
pub const CONTEXT: i32 = Register::CONTEXT.frame_offset();
pub const VECTOR: i32 = -40;
/// The address of some byte of the running bytecode, which the interpreter stores before any call.
/// Baseline code leaves it alone: its return address tells.
pub const BYTECODE_ADDRESS: i32 = -48;

/// In an entry frame: what `cage::EXIT_FRAME` held before, and holds again afterwards.
pub const OUTER_EXIT_FRAME: i32 = -16;

/// What a frame without a function has in its place. All look like Smis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Marker {
    /// Rust called JavaScript.
    Entry = 2,
    /// Generated code called Rust.
    Exit = 4,
    /// A stub called something. Stack walks pass over it.
    Stub = 6,
}
