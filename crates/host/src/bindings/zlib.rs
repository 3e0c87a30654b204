//! DEFLATE in its three wrappings, by `flate2`.

use std::cell::RefCell;

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use upshift::{Bytes, Context, Error, Function, Object, Result};

use super::Data;

/// The most that one step gives, so that JavaScript can stop a small input that grows without end.
const LARGEST_OUTPUT: usize = 1 << 16;

/// The output, how much of the input it took, and whether the stream has ended.
type Step = (Data, u64, bool);

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "createDeflater", create_deflater)?;
    binding.set_function(js, "createInflater", create_inflater)?;
    binding.set_function(js, "crc32", |Data(bytes), earlier: u32| {
        let mut hasher = crc32fast::Hasher::new_with_initial(earlier);
        hasher.update(&bytes);
        hasher.finalize()
    })?;
    binding.set(js, "LARGEST_OUTPUT", LARGEST_OUTPUT)
}

/// Gives `step(input, flush)`, which takes zlib's numbers for flushing.
fn create_deflater(
    js: &mut Context,
    wrapping: String,
    level: u32,
    window_bits: u8,
    dictionary: Option<Data>,
) -> Result<Function> {
    let (level, window_bits) = (Compression::new(level.min(9)), window_bits.clamp(9, 15));
    let mut deflater = match wrapping.as_str() {
        "gzip" => Compress::new_gzip(level, window_bits),
        other => Compress::new_with_window_bits(level, other == "zlib", window_bits),
    };
    if let Some(Data(dictionary)) = dictionary.filter(|_| wrapping != "gzip") {
        deflater.set_dictionary(&dictionary).map_err(Error::new)?;
    }
    let deflater = RefCell::new(deflater);
    let step = move |js: &mut Context, input: Bytes, flush: u8| -> Result<Step> {
        let flush = match flush {
            0 => FlushCompress::None,
            3 => FlushCompress::Full,
            4 => FlushCompress::Finish,
            _ => FlushCompress::Sync,
        };
        let mut deflater = deflater.borrow_mut();
        let (before, mut output) = (deflater.total_in(), Vec::with_capacity(LARGEST_OUTPUT));
        let status = deflater.compress_vec(input.as_slice(js)?, &mut output, flush);
        let has_ended = status.map_err(Error::new)? == Status::StreamEnd;
        output.shrink_to_fit();
        Ok((Data(output), deflater.total_in() - before, has_ended))
    };
    Function::new(js, "deflate", step)
}

/// Gives `step(input)`, which throws zlib's words for what is wrong with the input.
fn create_inflater(
    js: &mut Context,
    wrapping: String,
    dictionary: Option<Data>,
) -> Result<Function> {
    const LARGEST_WINDOW_BITS: u8 = 15;
    let mut inflater = match wrapping.as_str() {
        "gzip" => Decompress::new_gzip(LARGEST_WINDOW_BITS),
        other => Decompress::new(other == "zlib"),
    };
    if let Some(Data(dictionary)) = dictionary.as_ref().filter(|_| wrapping == "raw") {
        inflater.set_dictionary(dictionary).map_err(Error::new)?;
    }
    let inflater = RefCell::new(inflater);
    let step = move |js: &mut Context, input: Bytes| -> Result<Step> {
        let mut inflater = inflater.borrow_mut();
        let (before, mut output) = (inflater.total_in(), Vec::with_capacity(LARGEST_OUTPUT));
        let input = input.as_slice(js)?;
        let has_ended = match inflater.decompress_vec(input, &mut output, FlushDecompress::None) {
            Ok(status) => status == Status::StreamEnd,
            Err(error) if error.needs_dictionary().is_some() => {
                let Data(bytes) = dictionary
                    .as_ref()
                    .ok_or(Error::new("Missing dictionary"))?;
                let accepted = inflater.set_dictionary(bytes);
                accepted.map_err(|_| Error::new("Bad dictionary"))?;
                false
            }
            Err(error) => return Err(Error::new(error.message().unwrap_or("invalid data"))),
        };
        output.shrink_to_fit();
        Ok((Data(output), inflater.total_in() - before, has_ended))
    };
    Function::new(js, "inflate", step)
}
