//! What can go wrong, in V8's words, since programs print and compare these messages.

use std::error::Error;
use std::fmt;

/// Why a pattern was refused. V8 prints `Invalid regular expression: /PATTERN/FLAGS: MESSAGE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxError {
    StackOverflow,
    TooLarge,
    TooManyCaptures,
    UnterminatedGroup,
    UnmatchedParenthesis,
    EscapeAtEnd,
    InvalidPropertyName,
    InvalidEscape,
    InvalidDecimalEscape,
    InvalidUnicodeEscape,
    NothingToRepeat,
    LoneQuantifierBrackets,
    QuantifierOutOfOrder,
    IncompleteQuantifier,
    InvalidQuantifier,
    InvalidGroup,
    MultipleFlagDashes,
    RepeatedFlag,
    InvalidFlagGroup,
    InvalidGroupName,
    DuplicateGroupName,
    InvalidNamedReference,
    UnknownGroupName,
    InvalidClassPropertyName,
    InvalidClass,
    UnterminatedClass,
    RangeOutOfOrder,
    InvalidSetOperation,
    InvalidClassCharacter,
    NegatedClassWithStrings,
}

impl SyntaxError {
    pub const fn message(self) -> &'static str {
        match self {
            Self::StackOverflow => "Stack overflow",
            Self::TooLarge => "Regular expression too large",
            Self::TooManyCaptures => "Too many captures",
            Self::UnterminatedGroup => "Unterminated group",
            Self::UnmatchedParenthesis => "Unmatched ')'",
            Self::EscapeAtEnd => "\\ at end of pattern",
            Self::InvalidPropertyName => "Invalid property name",
            Self::InvalidEscape => "Invalid escape",
            Self::InvalidDecimalEscape => "Invalid decimal escape",
            Self::InvalidUnicodeEscape => "Invalid Unicode escape",
            Self::NothingToRepeat => "Nothing to repeat",
            Self::LoneQuantifierBrackets => "Lone quantifier brackets",
            Self::QuantifierOutOfOrder => "numbers out of order in {} quantifier",
            Self::IncompleteQuantifier => "Incomplete quantifier",
            Self::InvalidQuantifier => "Invalid quantifier",
            Self::InvalidGroup => "Invalid group",
            Self::MultipleFlagDashes => "Multiple dashes in flag group",
            Self::RepeatedFlag => "Repeated flag in flag group",
            Self::InvalidFlagGroup => "Invalid flag group",
            Self::InvalidGroupName => "Invalid capture group name",
            Self::DuplicateGroupName => "Duplicate capture group name",
            Self::InvalidNamedReference => "Invalid named reference",
            Self::UnknownGroupName => "Invalid named capture referenced",
            Self::InvalidClassPropertyName => "Invalid property name in character class",
            Self::InvalidClass => "Invalid character class",
            Self::UnterminatedClass => "Unterminated character class",
            Self::RangeOutOfOrder => "Range out of order in character class",
            Self::InvalidSetOperation => "Invalid set operation in character class",
            Self::InvalidClassCharacter => "Invalid character in character class",
            Self::NegatedClassWithStrings => "Negated character class may contain strings",
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl Error for SyntaxError {}

/// Why a match gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchError {
    /// Compiling on first use ran out of native stack, or the pattern is too large.
    Compile(SyntaxError),
    /// The backtrack stack would outgrow its limit.
    BacktrackLimit,
    /// The interrupt handler asked to stop.
    Interrupted,
    /// The subject has 2^31 units or more.
    SubjectTooLong,
}

impl fmt::Display for MatchError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Compile(error) => error.message(),
            Self::BacktrackLimit => "Maximum call stack size exceeded",
            Self::Interrupted => "Regular expression was interrupted",
            Self::SubjectTooLong => "Invalid string length",
        })
    }
}

impl Error for MatchError {}
