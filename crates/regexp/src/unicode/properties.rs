//! The properties that `\p{…}` names. Names match exactly, with no loose spelling.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use icu_properties::props::{
    BasicEmoji, GeneralCategory, GeneralCategoryGroup, IdContinue, IdStart, Script,
};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, EmojiSetData, PropertyParser};

use crate::character_set::{CharacterSet, MAX_CODE_POINT};

/// Every recommended emoji but the bare components, one to a line.
const EMOJI: &str = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt"));
const ZERO_WIDTH_NON_JOINER: char = '\u{200C}';
const ZERO_WIDTH_JOINER: char = '\u{200D}';

fn collect(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> CharacterSet {
    CharacterSet::new(ranges.map(RangeInclusive::into_inner))
}

fn general_category(name: &str) -> Option<CharacterSet> {
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name)?;
    Some(collect(
        CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group),
    ))
}

/// The code points of `\p{text}`. Finding them can take a pass over all of Unicode, and a pattern
/// is parsed more than once, so the last few are kept.
pub fn code_points(text: &str) -> Option<CharacterSet> {
    const MOST_KEPT: usize = 32;
    static KEPT: Mutex<VecDeque<(String, CharacterSet)>> = Mutex::new(VecDeque::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, set)) = kept.iter().find(|(known, _)| known == text) {
        return Some(set.clone());
    }
    let set = find_code_points(text)?;
    kept.truncate(MOST_KEPT - 1);
    kept.push_front((text.into(), set.clone()));
    Some(set)
}

fn find_code_points(text: &str) -> Option<CharacterSet> {
    let Some((name, value)) = text.split_once('=') else {
        return lone_property(text);
    };
    let script = || PropertyParser::<Script>::new().get_strict(value);
    let set = match name {
        "General_Category" | "gc" => general_category(value)?,
        "Script" | "sc" => {
            collect(CodePointMapData::<Script>::new().iter_ranges_for_value(script()?))
        }
        "Script_Extensions" | "scx" => {
            collect(ScriptWithExtensions::new().get_script_extensions_ranges(script()?))
        }
        _ => return None,
    };
    // ICU4X also knows ISO 15924 codes that are no Unicode script, and have no characters.
    (!set.is_empty()).then_some(set)
}

fn lone_property(name: &str) -> Option<CharacterSet> {
    match name {
        "Any" => Some(CharacterSet::range(0, MAX_CODE_POINT)),
        "ASCII" => Some(CharacterSet::range(0, 0x7F)),
        "Assigned" => Some(general_category("Unassigned")?.complement()),
        "space" => lone_property("White_Space"),
        _ => match CodePointSetData::new_for_ecma262(name.as_bytes()) {
            Some(set) => Some(collect(set.iter_ranges())),
            None => general_category(name),
        },
    }
}

/// The members of a property of strings. Some are a single code point.
pub fn strings(name: &str) -> Option<Vec<String>> {
    let sequences = EMOJI.lines().map(str::to_owned);
    match name {
        "Basic_Emoji" => {
            let data = EmojiSetData::new::<BasicEmoji>().static_to_owned();
            let set = data.to_code_point_inversion_list_string_list();
            let singles = set.code_points().iter_chars().map(String::from);
            Some(
                singles
                    .chain(set.strings().iter().map(str::to_owned))
                    .collect(),
            )
        }
        "RGI_Emoji" => Some(sequences.chain(strings("Basic_Emoji")?).collect()),
        _ => {
            let members: Vec<_> = sequences
                .filter(|emoji| sequence_property(emoji) == Some(name))
                .collect();
            (!members.is_empty()).then_some(members)
        }
    }
}

/// The kinds of emoji sequence differ in form (Unicode Technical Standard 51, section 1.4).
fn sequence_property(emoji: &str) -> Option<&'static str> {
    if emoji.contains(ZERO_WIDTH_JOINER) {
        return Some("RGI_Emoji_ZWJ_Sequence");
    }
    match emoji.chars().next_back()? {
        '\u{20E3}' => Some("Emoji_Keycap_Sequence"),
        '\u{1F1E6}'..='\u{1F1FF}' => Some("RGI_Emoji_Flag_Sequence"),
        '\u{1F3FB}'..='\u{1F3FF}' => Some("RGI_Emoji_Modifier_Sequence"),
        '\u{E007F}' => Some("RGI_Emoji_Tag_Sequence"),
        _ => None,
    }
}

pub fn is_identifier_start(character: char) -> bool {
    matches!(character, '$' | '_') || CodePointSetData::new::<IdStart>().contains(character)
}

pub fn is_identifier_part(character: char) -> bool {
    matches!(character, '$' | ZERO_WIDTH_NON_JOINER | ZERO_WIDTH_JOINER)
        || CodePointSetData::new::<IdContinue>().contains(character)
}
