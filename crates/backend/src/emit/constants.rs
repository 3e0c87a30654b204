//! Constants, and addresses that are known in advance.

use upshift_abi::{POINTER_TAG, Tagged, layout};
use upshift_ir::Constant;
use upshift_masm::*;

use crate::Generator;

impl Generator<'_> {
    /// The memory at an offset in the cage. It may use the scratch register.
    pub fn cage_address(&mut self, offset: u32) -> Address {
        match i32::try_from(offset) {
            Ok(offset) => CAGE.at(offset),
            Err(_) => {
                self.masm.mov(W32, SCRATCH, offset);
                CAGE.indexed(SCRATCH, 1, 0)
            }
        }
    }

    pub fn field_of_constant(&mut self, object: Tagged, offset: i32) -> Address {
        self.cage_address(object.0.wrapping_add_signed(offset - POINTER_TAG))
    }

    pub fn load_constant(&mut self, to: Register, constant: Constant) {
        match constant {
            Constant::Int32(number) => self.masm.mov(W32, to, number),
            Constant::Float64(bits) | Constant::Word(bits) => self.masm.mov(W64, to, bits),
            Constant::Tagged(smi) if smi.is_smi() => self.masm.mov(W32, to, smi.0),
            Constant::Tagged(Tagged(offset)) | Constant::CageAddress(offset) => {
                let address = self.cage_address(offset);
                self.masm.lea(W64, to, address);
            }
            Constant::Young(index) => {
                let offset = layout::FixedArray::SIZE + 4 * index as i32;
                let item = self.field_of_constant(self.constants, offset);
                self.masm.load(W32, to, item);
                self.masm.add(W64, to, to, CAGE);
            }
            Constant::FrameAddress(offset) => self.masm.lea(W64, to, FRAME_POINTER.at(offset)),
            Constant::ListAddress => unreachable!("only a call knows where its list is"),
        }
    }
}
