//! Labels near and far, tables, calls and frames.

use upshift_masm::*;

use crate::machine::{State, run};

#[test]
fn scattered_blocks_run_in_order_however_they_are_finished() {
    const BLOCKS: usize = 211;
    for stride in [1, 2, 5, 100, 208] {
        for finish in [
            MacroAssembler::finish,
            MacroAssembler::finish_without_shortening,
        ] {
            let mut masm = MacroAssembler::new(CpuFeatures::baseline());
            let labels: Vec<_> = (0..=BLOCKS).map(|_| masm.new_label()).collect();
            masm.mov(W64, RESULT, 0);
            masm.jump(labels[0]);
            for block in (0..BLOCKS).map(|position| position * stride % BLOCKS) {
                masm.align(1 << (block % 5));
                masm.bind(labels[block]);
                masm.add(W64, RESULT, RESULT, 1);
                masm.branch(Condition::Equal, W64, RESULT, block + 1, labels[block + 1]);
                masm.data(&[0xCC].repeat(block % 7));
                masm.trap();
            }
            masm.bind(labels[BLOCKS]);
            masm.return_to_c();
            let code = finish(masm);
            assert!(
                (0..BLOCKS).all(|block| code.offset_of(labels[block]) % (1 << (block % 5)) == 0)
            );
            let code = CodeSpace::new().install(&code.bytes).unwrap();
            // SAFETY: the code takes nothing and writes only the result register.
            let function: extern "C" fn() -> usize = unsafe { std::mem::transmute(code.address()) };
            assert_eq!(function(), BLOCKS);
        }
    }
}

/// Past the reach of each of AArch64's forms: 32 KiB, 1 MiB and 128 MiB.
#[test]
fn labels_are_reached_at_any_distance() {
    for gap in [40 << 10, 2 << 20, 129 << 20] {
        let (mut after, _) = run(&State::new(), |masm, done| {
            let [near, routine, first, second, third, fourth] = [(); 6].map(|()| masm.new_label());
            masm.mov(W64, RESULT, 1);
            masm.call(routine);
            masm.branch_test(Test::Zero, W32, RESULT, 4, done);
            masm.branch_test(Test::NonZero, W32, RESULT, 4, first);
            masm.trap();
            masm.bind(second);
            masm.label_address(GENERAL[1], third);
            masm.jump(GENERAL[1]);
            masm.bind(near);
            masm.add(W64, RESULT, RESULT, 10);
            masm.jump(fourth);

            masm.data(&vec![0; gap]);
            masm.bind(routine);
            masm.add(W64, RESULT, RESULT, 3);
            masm.ret();
            masm.bind(first);
            masm.branch(Condition::Equal, W32, RESULT, 4, second);
            masm.trap();
            masm.bind(third);
            masm.label_address(GENERAL[1], near);
            masm.jump(GENERAL[1]);
            masm.bind(fourth);
            masm.add(W64, RESULT, RESULT, 100);
        });
        assert_eq!(*after.register(RESULT), 114);
    }
}

#[test]
fn frames_of_any_size() {
    for size in [16, 4096, 4112, 0x12_3450] {
        let mut masm = MacroAssembler::new(CpuFeatures::baseline());
        masm.enter_frame();
        let reset = masm.reset_stack_pointer();
        masm.sub(W64, RESULT, FRAME_POINTER, STACK_POINTER);
        masm.leave_frame();
        masm.return_to_c();
        let mut code = masm.finish();
        MacroAssembler::patch_stack_reset(&mut code, reset, size);
        let code = CodeSpace::new().install(&code.bytes).unwrap();
        // SAFETY: the code takes nothing and writes only the result register.
        let function: extern "C" fn() -> u32 = unsafe { std::mem::transmute(code.address()) };
        assert_eq!(function(), size);
    }
}

#[test]
fn jump_tables_and_data() {
    for index in 0..3 {
        let (mut after, _) = run(&State::new(), |masm, done| {
            let [table, data, first, second, third] = [(); 5].map(|()| masm.new_label());
            masm.mov(W32, GENERAL[1], index);
            masm.load_from_table(W16, GENERAL[2], data, GENERAL[1], 2);
            masm.jump_through_table(GENERAL[1], table);
            masm.bind(first);
            masm.mov(W32, RESULT, 10);
            masm.jump(done);
            masm.jump_table(table, &[first, second, third]);
            masm.bind(data);
            masm.data(&[0, 1, 1, 1, 2, 1]);
            for (label, value) in [(second, 11), (third, 12)] {
                masm.bind(label);
                masm.mov(W32, RESULT, value);
                masm.jump(done);
            }
        });
        assert_eq!(
            (*after.register(RESULT), *after.register(GENERAL[2])),
            (10 + index, 256 + index)
        );
    }
}

#[test]
fn calls_and_frames() {
    extern "C" fn difference(left: u64, right: u64) -> u64 {
        left - right
    }
    let (mut after, _) = run(&State::new(), |masm, done| {
        let function = masm.new_label();
        masm.push(50);
        masm.push(8);
        masm.call(function);
        let return_address = masm.here();
        masm.label_address(GENERAL[FIRST_PRESERVED + 1], return_address);
        masm.add(W64, STACK_POINTER, STACK_POINTER, 16);
        masm.label_address(GENERAL[1], done);
        masm.jump(GENERAL[1]);
        masm.bind(function);
        masm.enter_frame();
        masm.load(W64, GENERAL[FIRST_PRESERVED], FRAME_POINTER.at(8));
        masm.load(W64, C_ARGUMENTS[0], FRAME_POINTER.at(16));
        masm.load(W64, C_ARGUMENTS[1], FRAME_POINTER.at(24));
        masm.swap(C_ARGUMENTS[0], C_ARGUMENTS[1]);
        masm.call_c(difference as *const () as usize);
        masm.leave_frame();
        masm.ret();
    });
    assert_eq!(*after.register(RESULT), 42);
    assert_eq!(
        after.read(GENERAL[FIRST_PRESERVED].into()),
        after.read(GENERAL[FIRST_PRESERVED + 1].into())
    );
}

#[test]
fn register_roles_agree() {
    assert_eq!((GENERAL[0], FLOATS[0]), (RESULT, C_FLOAT_RESULT));
    assert_eq!(GENERAL[1..7], C_ARGUMENTS);
    for (index, register) in GENERAL.into_iter().enumerate() {
        assert_eq!(CALLEE_SAVED.contains(&register), index >= FIRST_PRESERVED);
        assert!(![CAGE, SCRATCH, FRAME_POINTER, STACK_POINTER].contains(&register));
    }
}

#[test]
#[cfg(feature = "disassembler")]
fn code_and_data_are_disassembled() {
    let mut masm = MacroAssembler::new(CpuFeatures::baseline());
    masm.ret();
    let data = masm.here();
    masm.data(&[0xFF; 4]);
    let code = masm.finish();
    let lines = disassemble(&code.bytes);
    assert_eq!(lines[0], (0, "ret".into()));
    assert!(lines[1].0 == code.offset_of(data) as usize && lines[1].1.starts_with(".byte 0xff"));
}
