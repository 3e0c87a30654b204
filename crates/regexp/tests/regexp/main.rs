//! Both engines, at both widths, against expected values and against each other.

mod engines;
mod limits;
mod matching;
mod random;
mod syntax;
