//! Labels, jump shortening, tables, calls and frames.

use upshift_masm::*;

use crate::machine::{State, run};

#[test]
fn jumps_shorten_exactly_when_they_reach() {
    for (gap, backward, size) in [
        (0, false, 0),
        (127, false, 2),
        (128, false, 5),
        (0, true, 2),
        (126, true, 2),
        (127, true, 5),
    ] {
        let mut masm = MacroAssembler::new(CpuFeatures::baseline());
        let label = masm.new_label();
        if backward {
            masm.bind(label);
            masm.data(&vec![0x90; gap]);
            masm.jump(label);
        } else {
            masm.jump(label);
            masm.data(&vec![0x90; gap]);
            masm.bind(label);
        }
        let code = masm.finish();
        assert_eq!(code.bytes.len(), gap + size);
        assert_eq!(
            code.offset_of(label) as usize,
            if backward { 0 } else { gap + size }
        );
    }
}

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
            masm.mov(W64, C_RESULT, 0);
            masm.jump(labels[0]);
            for block in (0..BLOCKS).map(|position| position * stride % BLOCKS) {
                masm.align(1 << (block % 5));
                masm.bind(labels[block]);
                masm.add(W64, C_RESULT, C_RESULT, 1);
                masm.branch(
                    Condition::Equal,
                    W64,
                    C_RESULT,
                    block + 1,
                    labels[block + 1],
                );
                masm.data(&[0xCC].repeat(block % 7));
                masm.trap();
            }
            masm.bind(labels[BLOCKS]);
            masm.ret();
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

#[test]
fn jump_tables_and_data() {
    for index in 0..3 {
        let (mut after, _) = run(&State::new(), |masm, done| {
            let [table, data, first, second, third] = [(); 5].map(|()| masm.new_label());
            masm.mov(W32, GENERAL[1], index);
            masm.load_from_table(W16, GENERAL[2], data, GENERAL[1], 2);
            masm.jump_through_table(GENERAL[1], table);
            masm.bind(first);
            masm.mov(W32, C_RESULT, 10);
            masm.jump(done);
            masm.jump_table(table, &[first, second, third]);
            masm.bind(data);
            masm.data(&[0, 1, 1, 1, 2, 1]);
            for (label, value) in [(second, 11), (third, 12)] {
                masm.bind(label);
                masm.mov(W32, C_RESULT, value);
                masm.jump(done);
            }
        });
        assert_eq!(
            (*after.register(C_RESULT), *after.register(GENERAL[2])),
            (10 + index, 256 + index)
        );
    }
}

#[test]
fn calls_and_frames() {
    #[repr(C)]
    struct Pair(u64, u64);
    extern "C" fn sum_and_difference(left: u64, right: u64) -> Pair {
        Pair(left + right, left - right)
    }
    let (mut after, _) = run(&State::new(), |masm, done| {
        let function = masm.new_label();
        masm.push(50);
        masm.push(8);
        masm.call(function);
        let return_address = masm.here();
        masm.label_address(GENERAL[9], return_address);
        masm.add(W64, STACK_POINTER, STACK_POINTER, 16);
        masm.label_address(GENERAL[1], done);
        masm.jump(GENERAL[1]);
        masm.bind(function);
        masm.enter_frame();
        masm.load(W64, GENERAL[8], FRAME_POINTER.at(8));
        masm.load(W64, C_ARGUMENTS[0], FRAME_POINTER.at(16));
        masm.load(W64, C_ARGUMENTS[1], FRAME_POINTER.at(24));
        masm.swap(C_ARGUMENTS[0], C_ARGUMENTS[1]);
        masm.call(sum_and_difference as *const () as usize);
        masm.leave_frame();
        masm.ret();
    });
    assert_eq!(
        [C_RESULT, C_SECOND_RESULT].map(|result| *after.register(result)),
        [58, 42]
    );
    assert_eq!(after.read(GENERAL[8].into()), after.read(GENERAL[9].into()));
}

#[test]
fn register_roles_agree() {
    assert_eq!(GENERAL[1..7], C_ARGUMENTS);
    for (index, register) in GENERAL.into_iter().enumerate() {
        assert_eq!(register.survives_c_call(), index >= FIRST_PRESERVED);
        assert!(![CAGE, SCRATCH, FRAME_POINTER, STACK_POINTER].contains(&register));
    }
}
