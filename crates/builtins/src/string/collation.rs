//! Unicode's order of strings.

use std::cmp::Ordering;
use std::sync::LazyLock;

use icu_collator::{Collator, CollatorBorrowed};
use upshift_runtime::*;

static ROOT_COLLATOR: LazyLock<CollatorBorrowed<'static>> = LazyLock::new(|| {
    Collator::try_new(Default::default(), Default::default())
        .expect("the root collation is compiled in")
});

/// The place of each printable ASCII character in the root collation, whatever its case, or else 0.
static ASCII_RANKS: [u8; 256] = {
    let order = br##" _-,;:!?.'"()[]{}@*/\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"##;
    let (mut ranks, mut rank) = ([0; 256], 0);
    while rank < order.len() {
        ranks[order[rank] as usize] = rank as u8 + 1;
        ranks[order[rank].to_ascii_uppercase() as usize] = rank as u8 + 1;
        rank += 1;
    }
    ranks
};

/// The root collation, if printable ASCII decides it. Case only breaks ties, with lower case first.
fn collate_ascii(left: &[u8], right: &[u8]) -> Option<Ordering> {
    let rank = |text: &[u8], index: usize| match text.get(index) {
        Some(&byte) => Some(ASCII_RANKS[usize::from(byte)]).filter(|&rank| rank != 0),
        None => Some(0),
    };
    for index in 0..left.len().max(right.len()) {
        let order = rank(left, index)?.cmp(&rank(right, index)?);
        if order.is_ne() {
            return Some(order);
        }
    }
    Some(right.cmp(left))
}

pub fn collate(collator: &CollatorBorrowed, left: Units, right: Units) -> Ordering {
    match (left, right) {
        (Units::Latin1(left), Units::Latin1(right)) => collator.compare_latin1(left, right),
        (Units::Latin1(left), Units::Utf16(right)) => collator.compare_latin1_utf16(left, right),
        (Units::Utf16(left), Units::Latin1(right)) => {
            collator.compare_latin1_utf16(right, left).reverse()
        }
        (Units::Utf16(left), Units::Utf16(right)) => collator.compare_utf16(left, right),
    }
}

#[inline]
pub fn collate_in_root(left: Units, right: Units) -> Ordering {
    if let (Units::Latin1(left), Units::Latin1(right)) = (left, right)
        && let Some(order) = collate_ascii(left, right)
    {
        return order;
    }
    collate(&ROOT_COLLATOR, left, right)
}

/// As it is without `Intl`, when it takes no locale.
pub fn locale_compare(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let left = super::this_flat(isolate, call)?;
    let right = call.argument(0).to_flat(isolate)?;
    let order = collate_in_root(left.units(isolate), right.units(isolate));
    Ok(Value::smi(order as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ascii_collation_is_the_root_collation() {
        let endings: [&[u8]; 5] = [b"", b"a", b"A", b"b", b" 1"];
        let texts: Vec<_> = (b' '..=b'~')
            .flat_map(|first| endings.map(|ending| [&[first], ending].concat()))
            .collect();
        for left in &texts {
            for right in &texts {
                assert_eq!(
                    collate_ascii(left, right),
                    Some(ROOT_COLLATOR.compare_latin1(left, right))
                );
            }
        }
        assert_eq!(collate_ascii(b"a\x01b", b"ab"), None);
    }
}
