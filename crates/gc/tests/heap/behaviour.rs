//! One promise of the collector at a time.

use std::hint::black_box;
use std::sync::atomic::Ordering;

use upshift_gc::Collection::{Major, Minor};
use upshift_gc::Generation::{Old, Young};
use upshift_gc::{Options, layout};

use crate::model::*;

const MIB: usize = 1 << 20;
const LARGE: usize = 20_000;

fn watch(world: &mut World, object: Object) {
    world.roots.table.push((0, object.tagged()));
}

fn grow_list(world: &mut World, length: usize) {
    world.roots.precise = vec![0];
    for _ in 0..length {
        let node = world.young(3);
        node.set(0, world.roots.precise[0]);
        world.roots.precise[0] = node.tagged();
        world.collect_if_requested();
    }
}

#[test]
fn objects_are_promoted_on_their_second_survival() {
    for length in [2, LARGE] {
        let mut world = World::checked();
        world.roots.precise.push(world.young(length).tagged());
        world.collect(Minor);
        assert!(world.root(0).is_young());
        world.collect(Minor);
        assert!(!world.root(0).is_young());
    }
}

#[test]
fn a_pinned_object_ages_and_its_block_is_reused() {
    let mut world = World::checked();
    let object = world.young(2);
    world.roots.precise.push(object.tagged());
    world.roots.words.push(object.0);
    world.collect(Minor);
    assert_eq!(world.root(0), object);
    assert_eq!(world.young(2).0, object.0 + object.size());
    world.roots.words.clear();
    world.collect(Minor);
    assert!(!world.root(0).is_young());
}

#[test]
fn a_pointer_past_the_end_keeps_an_object() {
    let fills_a_block = (layout::BLOCK_SIZE - HEADER) / 4;
    for (generation, length) in [(Young, 2), (Old, 2), (Young, fills_a_block), (Old, LARGE)] {
        let mut world = World::checked();
        let object = world.allocate(generation, Kind::Strong, length, 0);
        watch(&mut world, object);
        world.roots.words.push(object.0 + object.size());
        world.collect(Major);
        world.collect(Major);
        assert_eq!(world.roots.table, [(0, object.tagged())]);
    }
}

#[test]
fn a_stale_word_does_not_revive_a_dead_object() {
    for (generation, collection) in [(Young, Minor), (Old, Major)] {
        let mut world = World::new(Options {
            verify: true,
            ..Options::default()
        });
        let [neighbour, dead] = [(); 2].map(|()| world.allocate(generation, Kind::Strong, 1, 0));
        dead.set(
            0,
            world.allocate(generation, Kind::Strong, LARGE, 0).tagged(),
        );
        world.roots.words.push(neighbour.0 + 1);
        world.collect(collection);
        // Reviving it would make the verifier follow its dangling slot.
        world.roots.words.push(dead.0 + 1);
        watch(&mut world, dead);
        world.collect(collection);
        assert_eq!(world.roots.table, []);
    }
}

#[test]
fn the_native_stack_is_a_root() {
    #[inline(never)]
    fn hold_across_a_collection(world: &mut World, stack_end: usize) {
        let object = black_box(world.allocate(Young, Kind::Strong, 1, 77));
        // SAFETY: the stack's end is this thread's, and the one object is initialised.
        unsafe { world.heap.collect(Major, Some(stack_end), &mut world.roots) };
        assert_eq!(black_box(object).identity(), 77);
    }
    hold_across_a_collection(&mut World::checked(), upshift_os::stack_bounds().end);
}

#[test]
fn a_value_in_no_slot_is_kept() {
    let mut world = World::checked();
    let object = world.allocate(Old, Kind::Strong, 0, 0);
    watch(&mut world, object);
    world.roots.by_value.push(object.tagged());
    world.collect(Major);
    assert_eq!(world.roots.table.len(), 1);
}

#[test]
fn a_full_nursery_requests_a_collection_and_keeps_allocating() {
    let mut world = World::checked();
    let nursery = world.heap.statistics().nursery_size;
    (0..nursery / 32).for_each(|_| _ = world.young(1));
    assert_eq!(world.heap.requested_collection(), None);
    (0..nursery / 8).for_each(|_| _ = world.young(1));
    assert_eq!(world.heap.requested_collection(), Some(Minor));
    assert_eq!(world.heap.limit_word().load(Ordering::Relaxed), usize::MAX);
    world.collect(Minor);
    assert_eq!(world.heap.requested_collection(), None);
    assert_eq!(world.heap.statistics().young_bytes, 0);
}

#[test]
fn short_lived_large_objects_die_in_scavenges() {
    let mut world = World::new(Options::default());
    world.roots.precise.push(0);
    for _ in 0..1000 {
        world.roots.precise[0] = world.young(LARGE).tagged();
        world.collect_if_requested();
    }
    let statistics = world.heap.statistics();
    assert_eq!((statistics.major_collections, statistics.old_bytes), (0, 0));
    assert!(statistics.committed_bytes < 10 * MIB);
}

#[test]
fn a_long_list_grows_the_nursery_and_its_memory_is_given_back() {
    let mut world = World::new(Options {
        max_nursery_size: 2 * MIB,
        ..Options::default()
    });
    grow_list(&mut world, 2_000_000);
    world.collect(Major);
    let statistics = world.heap.statistics();
    assert_eq!(statistics.nursery_size, 2 * MIB);
    assert!((48_000_000..49_000_000).contains(&statistics.old_bytes));
    world.roots.precise.clear();
    world.collect(Major);
    assert!(world.heap.statistics().committed_bytes < 25 * MIB);
    world.heap.release_free_memory();
    assert_eq!(world.heap.statistics().committed_bytes, 0);
}

#[test]
fn free_lines_are_reused() {
    let mut world = World::checked();
    let old = |world: &World| world.allocate(Old, Kind::Strong, 5, 0).tagged();
    let objects: Vec<u32> = (0..20_000).map(|_| old(&world)).collect();
    world.roots.precise.extend(objects.iter().step_by(50));
    world.collect(Major);
    let committed = world.heap.statistics().committed_bytes;
    (0..18_000).for_each(|_| _ = old(&world));
    assert_eq!(world.heap.statistics().committed_bytes, committed);
}

#[test]
fn a_chain_of_ephemerons_lives_and_dies_with_its_first_key() {
    const PAIRS: usize = 50_000;
    let mut world = World::checked();
    let table = world.allocate(Young, Kind::Ephemerons, 2 * PAIRS, 0);
    let first = world.young(0).tagged();
    // In reverse, which would take a pass for each pair if the fixpoint were found by iteration.
    (0..PAIRS).rev().fold(first, |key, pair| {
        table.set(2 * pair, key);
        table.set(2 * pair + 1, world.young(0).tagged());
        table.get(2 * pair + 1)
    });
    world.roots.precise = vec![table.tagged(), first];
    world.collect(Major);
    assert!((0..2 * PAIRS).all(|index| table.get(index) != TOMBSTONE));
    world.roots.precise.pop();
    world.collect(Major);
    assert!((0..2 * PAIRS).all(|index| table.get(index) == TOMBSTONE));
}

#[test]
fn the_limit_counts_objects_and_external_memory() {
    let mut world = World::new(Options {
        heap_limit: 16 * MIB,
        ..Options::default()
    });
    assert_eq!(world.heap.try_allocate(usize::MAX - 3, Young), None);
    world.young(10 * MIB / 4);
    assert_eq!(world.heap.try_allocate(10 * MIB, Old), None);
    world.collect(Major);
    assert!(world.heap.has_room_for(10 * MIB));

    world.heap.add_external_bytes(17 * MIB);
    assert!(world.heap.is_over_limit());
    assert_eq!(world.heap.try_allocate(8, Young), None);
    Object(world.heap.allocate_young(HEADER)).write_header(IMMORTAL_SHAPE, Kind::Strong, 0, 0);
    assert_eq!(world.heap.requested_collection(), Some(Minor));
    world.collect(Minor);
    assert_eq!(world.heap.requested_collection(), Some(Major));
    world.heap.remove_external_bytes(17 * MIB);
    assert!(!world.heap.is_over_limit());
}

#[test]
fn a_full_cage_refuses_large_objects_and_keeps_its_reserve() {
    let world = World::new(Options::default());
    let count = std::iter::from_fn(|| world.heap.try_allocate(256 * MIB, Old)).count();
    assert_eq!(count, 14);
    assert!(Object(world.heap.allocate_young(8)).is_young());
}

#[test]
fn samples_tell_what_survives_once_most_does() {
    let mut world = World::new(Options::default());
    for _ in 0..200_000 {
        let object = world.young(4);
        world.roots.precise.push(object.tagged());
        world.collect_if_requested();
    }
    world.collect(Minor);
    let samples = std::mem::take(&mut world.roots.samples);
    assert!(!samples.is_empty() && samples.iter().all(|&sample| sample == (Young, true)));
    world.roots.precise.clear();
    world.collect(Major);
    assert!(world.roots.samples.contains(&(Old, false)));
    assert!(world.roots.samples.iter().all(|&(_, survived)| !survived));
}

#[test]
fn finalizers_report_on_young_objects() {
    let mut world = World::checked();
    let [dead, live] = [1, 2].map(|identity| world.allocate(Young, Kind::Strong, 0, identity));
    for object in [dead, live] {
        world.heap.add_external_bytes(1);
        // SAFETY: the object is new.
        unsafe { world.heap.register_finalizer(object.0) };
    }
    world.roots.precise.push(live.tagged());
    world.collect(Minor);
    world.collect(Minor);

    assert_eq!(FINALIZED.take(), [1]);
    assert_eq!(world.heap.statistics().external_bytes, 1);
    // The heap may move to another thread, which then runs the remaining finalizer.
    let finalized = std::thread::spawn(move || {
        drop(world);
        FINALIZED.take()
    });
    assert_eq!(finalized.join().unwrap(), [2]);
}

#[test]
fn the_documented_barrier_is_enough() {
    let mut world = World::checked();
    let holder = world.allocate(Old, Kind::Strong, 9, 0);
    let value = world.allocate(Young, Kind::Strong, 0, 5).tagged();
    let slot = holder.slot(7) as u32;
    write(holder.slot(7), value);
    let base = world.heap.base();
    let byte = |table: i32, index: u32| {
        (base.wrapping_add_signed(table as isize) + index as usize) as *mut u8
    };
    // SAFETY: the tables cover every offset.
    unsafe {
        let flags = |offset: u32| *byte(layout::BLOCK_FLAGS, offset >> layout::BLOCK_SHIFT);
        assert_eq!(
            flags(value) & !flags(slot) & layout::YOUNG_FLAG,
            layout::YOUNG_FLAG
        );
        *byte(layout::REMEMBERED_BITMAP, slot >> 5) |= 1 << (slot >> 2 & 7);
        *byte(layout::DIRTY_BLOCKS, slot >> layout::BLOCK_SHIFT) = 1;
    }
    world.roots.precise.push(holder.tagged());
    world.collect(Minor);
    assert_eq!(world.object(holder.get(7)).identity(), 5);
}

#[test]
#[should_panic(expected = "missed the write barrier")]
fn verification_finds_a_missing_barrier() {
    let mut world = World::checked();
    let holder = world.allocate(Old, Kind::Strong, 1, 0);
    write(holder.slot(0), world.young(0).tagged());
    world.roots.precise.push(holder.tagged());
    world.collect(Minor);
}

#[test]
#[should_panic(expected = "points at no object")]
fn verification_finds_a_missing_root() {
    let mut world = World::checked();
    let object = world.young(0);
    world.collect(Minor);
    assert_ne!(read(object.0), IMMORTAL_SHAPE, "freed memory is poisoned");
    world.roots.precise.push(object.tagged());
    world.collect(Minor);
}

#[test]
fn slots_in_freed_memory_are_no_longer_remembered() {
    type Free = fn(&mut World, Object);
    let shrink: Free = |world, holder| {
        let size = holder.size();
        holder.write_header(IMMORTAL_SHAPE, Kind::Strong, 0, 0);
        // SAFETY: the header has the new size.
        unsafe { world.heap.shrink(holder.0, size, HEADER) };
    };
    let trim: Free = |world, holder| {
        // SAFETY: nothing refers to the holder, and it gets its header at once.
        let trimmed = Object(unsafe { world.heap.trim_left(holder.0, holder.size() - HEADER) });
        trimmed.write_header(IMMORTAL_SHAPE, Kind::Strong, 0, 0);
    };
    let sweep: Free = |world, _| world.collect(Major);
    for free in [shrink, trim, sweep] {
        let mut world = World::new(Options::default());
        let [neighbour, holder] =
            [0, 200].map(|length| world.allocate(Old, Kind::Strong, length, 0));
        let target = world.young(0);
        holder.set(100, target.tagged());
        watch(&mut world, target);
        world.roots.words = vec![neighbour.0 + 1, target.0 + 1];
        free(&mut world, holder);
        world.roots.words.clear();
        world.collect(Minor);
        assert_eq!(world.roots.table, []);
    }
}

#[test]
fn a_large_heap_is_marked_in_steps_and_stays_bounded() {
    const ITEMS: usize = 400_000;
    let mut world = World::new(Options::default());
    let table = world.allocate(Old, Kind::Strong, ITEMS, 0);
    world.roots.precise.push(table.tagged());
    let mut most = 0;
    for turn in 0..12 * ITEMS {
        let item = world.allocate(Young, Kind::Strong, 20, turn as u32);
        table.set(turn % ITEMS, item.tagged());
        if world.heap.requested_collection().is_some() {
            world.collect_if_requested();
            most = most.max(world.heap.statistics().old_bytes);
        }
    }
    for index in 0..ITEMS {
        let identity = world.object(table.get(index)).identity();
        assert_eq!(identity as usize, 11 * ITEMS + index);
    }
    assert!(world.heap.statistics().marking_steps >= 6);
    assert!(most < 5 * ITEMS * (HEADER + 4 * 20), "{most}");
}

#[test]
fn a_pinned_object_that_many_refer_to_grows_old_in_place() {
    let mut world = World::new(Options::default());
    let pinned = world.young(1);
    let table = world.allocate(Old, Kind::Strong, 5000, 0);
    (0..5000).for_each(|index| table.set(index, pinned.tagged()));
    world.roots.precise.push(table.tagged());
    world.roots.words.push(pinned.0 + 4);
    world.collect(Minor);
    pinned.set(0, world.allocate(Young, Kind::Strong, 0, 7).tagged());
    world.collect(Minor);
    assert!(!pinned.is_young());
    world.roots.words.clear();
    for collection in [Minor, Major, Minor] {
        world.collect(collection);
        assert_eq!(table.get(0), pinned.tagged());
        assert_eq!(world.object(pinned.get(0)).identity(), 7);
    }
}
