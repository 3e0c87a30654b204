//! What patterns match. Each case is a pattern, its flags, a subject and the result.

use crate::engines::{Engines, regexp, units};

#[track_caller]
fn check(cases: &[(&str, &str, &str, &str)]) {
    for &(pattern, flags, subject, expected) in cases {
        assert_eq!(
            Engines::new(pattern, flags).describe(subject),
            expected,
            "/{pattern}/{flags} on {subject:?}"
        );
    }
}

#[test]
fn choices_are_ordered() {
    check(&[
        ("", "", "", "0:"),
        ("a|ab", "", "abc", "0:a"),
        ("((a)|(ab))((c)|(bc))", "", "abc", "0:abc|a|a|~|bc|~|bc"),
        ("(?:for|fork|form)s", "", "a forms", "2:forms"),
        ("(a)b|(a)c", "", "ac", "0:ac|~|a"),
    ]);
}

#[test]
fn quantifiers() {
    check(&[
        ("a[a-z]{2,4}", "", "abcdefghi", "0:abcde"),
        ("a[a-z]{2,4}?", "", "abcdefghi", "0:abc"),
        ("(aa|aabaac|ba|b|c)*", "", "aabaac", "0:aaba|ba"),
        (
            "(z)((a+)?(b+)?(c))*",
            "",
            "zaacbbbcac",
            "0:zaacbbbcac|z|ac|a|~|c",
        ),
        ("(a*)*", "", "b", "0:|~"),
        ("(a*)+", "", "b", "0:|"),
        ("(?:a?){3}b", "", "ab", "0:ab"),
        ("(?:ab){2,3}", "", "ab abababab", "3:ababab"),
        ("(.*)c(.*)", "", "abcdce", "0:abcdce|abcd|e"),
        ("(?:){4000000000}x", "", "x", "0:x"),
        ("a{99999999999}", "", "aaa", "none"),
    ]);
}

#[test]
fn assertions() {
    check(&[
        ("^b", "", "a\nb", "none"),
        ("^b$", "m", "a\nb\u{2028}", "2:b"),
        ("b{1,2}$", "", "abbb", "2:bb"),
        (r"\bis\b", "", "this is", "5:is"),
        (r"\Bis", "", "is this", "5:is"),
        (r"(?=(a+))a*b\1", "", "baaabac", "3:aba|a"),
        (
            r"(.*?)a(?!(a+)b\2c)\2(.*)",
            "",
            "baaabaac",
            "0:baaabaac|ba|~|abaac",
        ),
        (r"(?<=(\d+)(\d+))$", "", "1053", "4:|1|053"),
        (r"(?<!\$|usd)\b\d+", "", "$10 20", "4:20"),
        (r"(?<=\1(a))b", "", "ab aab", "5:b|a"),
        ("b", "y", "ab", "none"),
    ]);
}

#[test]
fn back_references() {
    check(&[
        (
            r"^(a+)\1*,\1+$",
            "",
            "aaaaaaaaaa,aaaaaaaaaaaaaaa",
            "0:aaaaaaaaaa,aaaaaaaaaaaaaaa|aaaaa",
        ),
        (r"\1(a\1)", "", "aa", "0:a|a"),
        (r"(é)\1", "i", "éÉ", "0:éÉ|é"),
        (r"(𐐀)\1", "iu", "𐐀𐐨", "0:𐐀𐐨|𐐀"),
        (r"(𐐀)\1", "i", "𐐀𐐨", "none"),
        (r"(?:(?<x>a)|(?<x>b))\k<x>", "", "abb", "1:bb|~|b"),
    ]);
}

#[test]
fn case_and_modifiers() {
    check(&[
        ("hello, WORLD", "i", "> Hello, World", "2:Hello, World"),
        ("k", "i", "\u{212A}", "none"),
        ("k", "iu", "\u{212A}", "0:\u{212A}"),
        ("\u{178}", "i", "ÿ", "0:ÿ"),
        ("σ", "i", "ς", "0:ς"),
        ("\u{390}", "iu", "\u{1FD3}", "0:\u{1FD3}"),
        (r"\W", "iu", "Sſ", "none"),
        (r"\P{Lu}", "iu", "A", "0:A"),
        (r"\P{Lu}", "iv", "Aa", "none"),
        ("(?i:a)b", "", "AB Ab", "3:Ab"),
        ("(?s-i:a.)", "i", "A\na\n", "2:a\n"),
    ]);
}

#[test]
fn code_points() {
    check(&[
        ("^.$", "", "😀", "none"),
        ("^.$", "u", "😀", "0:😀"),
        (r"\ude00", "u", "😀", "none"),
        (r"\ud83d\ude00{2}", "u", "😀😀", "0:😀😀"),
        ("(.*)(.)", "u", "a😀😀", "0:a😀😀|a😀|😀"),
        ("(?<=^.)x", "u", "😀x", "2:x"),
        (r"\p{Script=Greek}+", "u", "abc αβγ", "4:αβγ"),
        (r"\p{L}\p{space}\p{scx=Han}", "u", "𐐀 、", "0:𐐀 、"),
    ]);
    assert_eq!(
        Engines::new(".", "uy").exec(&units("😀"), 1),
        Some(vec![0, 2])
    );
    assert_eq!(Engines::new("", "").exec(&units("a"), 2), None);
}

#[test]
fn set_notation() {
    check(&[
        (r"[\p{L}--[a-z]]", "v", "abC", "2:C"),
        (r"[\w&&\d&&[^1]]", "v", "a12", "2:2"),
        (r"[\q{ab|abc|}a]", "v", "abc", "0:abc"),
        (r"[\q{ab|cd}--\q{AB}]", "iv", "abCD", "2:CD"),
        (r"^\p{RGI_Emoji}$", "v", "👩🏽‍🚀", "0:👩🏽‍🚀"),
        (r"\p{RGI_Emoji_Flag_Sequence}", "v", "🇦🇦 🇧🇪", "5:🇧🇪"),
        (
            r"\p{Emoji_Keycap_Sequence}",
            "v",
            "1 #\u{FE0F}\u{20E3}",
            "2:#\u{FE0F}\u{20E3}",
        ),
    ]);
}

#[test]
fn legacy_syntax() {
    check(&[
        ("a{,2}]", "", "a{,2}]", "0:a{,2}]"),
        (r"\101\8\400", "", "A8 0", "0:A8 0"),
        (r"\c[\c1]", "", "\\c\x11", "0:\\c\x11"),
        (r"[\d-x]+", "", "1-x", "0:1-x"),
        (r"\k<a>\u{2}\xg", "", "k<a>uuxg", "0:k<a>uuxg"),
        ("(?=(a))*", "", "a", "0:|~"),
    ]);
}

#[test]
fn names_come_in_group_order() {
    let regexp = regexp(r"\k<b>(?<\u{61}>.)(.)(?:(?<b>x)|(?<b>y))", "");
    let names: Vec<_> = regexp
        .group_names()
        .iter()
        .map(|name| (&*name.name, &*name.groups))
        .collect();
    assert_eq!(names, [("a", &[1][..]), ("b", &[3, 4])]);
    assert_eq!(regexp.capture_count(), 5);
}
