//! Flags, and patterns that must be refused.

use upshift_regexp::SyntaxError::*;
use upshift_regexp::{Flags, validate};

use crate::engines::units;

#[test]
fn flags() {
    assert_eq!(
        Flags::parse("ysvmigd".bytes()).unwrap().to_string(),
        "dgimsvy"
    );
    for letters in ["gg", "uv", "x", "G"] {
        assert_eq!(Flags::parse(letters.chars()), None);
    }
}

#[test]
fn errors() {
    for (pattern, flags, error) in [
        ("(a", "", UnterminatedGroup),
        ("a)", "", UnmatchedParenthesis),
        ("\\", "", EscapeAtEnd),
        ("a**", "", NothingToRepeat),
        ("^{1}", "", NothingToRepeat),
        ("a{2,1}", "", QuantifierOutOfOrder),
        ("a{2", "u", IncompleteQuantifier),
        ("]", "u", LoneQuantifierBrackets),
        ("(?<=a)*", "", InvalidQuantifier),
        ("(?x)", "", InvalidGroup),
        ("(?i-i:)", "", RepeatedFlag),
        ("(?--:)", "", MultipleFlagDashes),
        ("(?-:)", "", InvalidFlagGroup),
        ("(?<1>)", "", InvalidGroupName),
        ("(?:(?<a>)|b)(?<a>)", "", DuplicateGroupName),
        ("(?<a>|(?<a>))", "", DuplicateGroupName),
        (r"\k(?<a>)", "", InvalidNamedReference),
        (r"\k<b>(?<a>)", "", UnknownGroupName),
        (r"\1", "u", InvalidEscape),
        (r"\00", "u", InvalidDecimalEscape),
        (r"\u{110000}", "u", InvalidUnicodeEscape),
        (r"\p{lu}", "u", InvalidPropertyName),
        (r"\p{RGI_Emoji}", "u", InvalidPropertyName),
        (r"[\p{sc=Zsym}]", "u", InvalidClassPropertyName),
        ("[a", "", UnterminatedClass),
        ("[b-a]", "", RangeOutOfOrder),
        (r"[\d-a]", "u", InvalidClass),
        ("[a&&b--c]", "v", InvalidSetOperation),
        ("[(]", "v", InvalidClassCharacter),
        (r"[^\q{ab}--\q{ab}]", "v", NegatedClassWithStrings),
        (&"()".repeat(1 << 15), "", TooManyCaptures),
    ] {
        assert_eq!(
            validate(
                &units(pattern),
                Flags::parse(flags.chars()).unwrap(),
                Default::default()
            ),
            Err(error),
            "/{pattern}/{flags}"
        );
    }
}
