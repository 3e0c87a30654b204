//! The parts of sorting that call no comparator. The rest is in `sort.js`.

use upshift_runtime::*;

use super::like::{ArrayLike, Cursor};
use super::store;

pub const SOURCE: &str = include_str!("sort.js");

pub const NATIVES: &[Property] = &[
    Property::hosted("sortItems", 2, SOURCE, "sortItems"),
    Property::hosted("sortRun", 5, SOURCE, "sortRun"),
    Property::hosted("mergeRuns", 6, SOURCE, "mergeRuns"),
    Property::method("itemsToSort", 3, items_to_sort),
    Property::method("sortAsStrings", 2, sort_as_strings),
    Property::method("storeSorted", 3, store_sorted),
    Property::method("copyItems", 1, |isolate, call| {
        let items: Array = call.argument(0).expect();
        store::slice(isolate, items, 0..items.len()).map(Value::from)
    }),
];

fn array_like(isolate: &mut Isolate, call: &Call) -> JsResult<ArrayLike> {
    Ok(ArrayLike {
        object: call.argument(0).expect(),
        length: call.argument(1).to_length(isolate)?,
    })
}

/// (object, length, skips holes): the elements, with undefined last. They always have one kind, so
/// that the sort's own code stays monomorphic.
fn items_to_sort(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, skips_holes) = (array_like(isolate, call)?, call.argument(2).to_boolean());
    let room = if skips_holes {
        this.length.min(this.object.capacity().into())
    } else {
        this.length
    };
    let items = store::with_room(isolate, ElementsKind::PackedAny, room)?;
    let mut undefined_count = 0;
    let mut add = |isolate: &mut Isolate, value: Value| {
        if value.is_undefined() {
            undefined_count += 1;
            return Ok(());
        }
        items.push(isolate, value)
    };
    match this.readable() {
        _ if !skips_holes => (0..this.length).try_for_each(|index| {
            let value = this.get(isolate, index)?;
            add(isolate, value)
        }),
        Some(array) => {
            (0..array.len()).try_for_each(|index| match array.fast_element(isolate, index) {
                value if value.is_hole() => Ok(()),
                value => add(isolate, value),
            })
        }
        None => this.for_each_present(isolate, 0..this.length, |isolate, _, value| {
            add(isolate, value)
        }),
    }?;
    for _ in 0u64..undefined_count {
        isolate.check_interrupts()?;
        items.push(isolate, Value::UNDEFINED)?;
    }
    Ok(items.into())
}

/// (items, count): converts each item once, and sorts by code units.
fn sort_as_strings(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (items, count) = (
        call.argument(0).expect::<Array>(),
        call.argument(1).to_uint32(isolate)?,
    );
    let mut strings = List::with_capacity(isolate, count)?;
    for index in 0..count {
        isolate.check_interrupts()?;
        let string = items.fast_element(isolate, index).to_flat(isolate)?;
        strings.push(isolate, string)?;
    }
    let sorted = store::slice(isolate, items, 0..items.len())?;
    isolate.reserve_external_memory(count as usize * size_of::<(Units, u32)>() * 3 / 2)?;
    let units = strings
        .iter()
        .map(|string| string.expect::<Flat>().units(isolate));
    let mut order: Vec<(Units, u32)> = Vec::with_capacity(count as usize);
    order.extend(isolate.paced(units.zip(0..)));
    isolate.sort_paced(
        &mut order,
        &|part| part.sort_by_key(|&(units, _)| units),
        &|left, right| left.0.cmp(&right.0),
        &|(units, _)| 4 + units.len() / 8,
    );
    for (to, (_, from)) in (0..).zip(isolate.paced(order)) {
        sorted.set_fast_element(isolate, to, items.fast_element(isolate, from));
    }
    Ok(sorted.into())
}

/// (object, length, items): writes the items back, with the holes after them.
fn store_sorted(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let (this, items) = (
        array_like(isolate, call)?,
        call.argument(2).expect::<Array>(),
    );
    let fast = this.writable();
    for index in 0..items.len() {
        let item = items.fast_element(isolate, index);
        match fast {
            Some(array) => array.set_fast_element(isolate, index, item),
            None => this.put(isolate, index.into(), Some(item))?,
        }
    }
    let count = u64::from(items.len());
    this.delete_elements(isolate, Cursor::Up(count), this.length - count)?;
    Ok(this.object.into())
}
