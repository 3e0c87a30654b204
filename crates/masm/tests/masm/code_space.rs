//! Allocation and protection of executable memory.

use upshift_masm::{CODE_ALIGNMENT, CodeSpace};

#[test]
fn freed_ranges_merge_and_are_reused() {
    let mut space = CodeSpace::new();
    assert_eq!(space.size(), 0);
    let mut batch = space
        .install_batch(&[[1; 5000], [2; 5000], [3; 5000], [4; 5000]])
        .unwrap();
    assert_eq!(
        space.size(),
        4 * 5000_usize.next_multiple_of(CODE_ALIGNMENT)
    );
    let hole = batch[1].address();
    batch.drain(1..3);
    for (code, byte) in batch.iter().zip([1, 4]) {
        // SAFETY: installed code is readable.
        let bytes = unsafe { std::slice::from_raw_parts(code.address() as *const u8, code.size()) };
        assert_eq!(bytes, [byte; 5000]);
    }
    assert_eq!(space.install(&[5; 10_000]).unwrap().address(), hole);
    assert!(space.contains(hole));
    std::thread::spawn(move || drop(batch)).join().unwrap();
    assert_eq!(space.size(), 0);
}

#[test]
fn refusals_are_errors() {
    let error = CodeSpace::with_capacity(1)
        .install(&vec![0; 1 << 20])
        .unwrap_err();
    assert_eq!(error.to_string(), "the code space is full");
    assert!(CodeSpace::with_capacity(1 << 62).install(&[0]).is_err());
}

#[test]
fn only_the_first_refusal_is_told() {
    thread_local!(static TOLD: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    let mut space = CodeSpace::with_capacity(0);
    space.on_refusal = Some(|_| TOLD.set(TOLD.get() + 1));
    assert!(space.install(&[0]).is_err() && space.install(&[0]).is_err());
    assert_eq!(TOLD.get(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn installed_code_is_not_writable() {
    let code = CodeSpace::new().install(&[0]).unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let mapping = maps.lines().find(|line| {
        let mut bounds = line
            .split(['-', ' '])
            .map(|bound| usize::from_str_radix(bound, 16).unwrap());
        (bounds.next().unwrap()..bounds.next().unwrap()).contains(&code.address())
    });
    assert_eq!(mapping.unwrap().split(' ').nth(1), Some("r-xp"));
}
