//! Each encoder is checked against an independent decoder, and macro operations by running them.

mod arm64;
mod code_space;
mod control;
mod floats;
mod integers;
mod machine;
mod x64;
