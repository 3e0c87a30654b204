//! The encoder is checked against an independent decoder, and macro operations by running them.

mod code_space;
mod control;
mod encoder;
mod floats;
mod integers;
mod machine;
