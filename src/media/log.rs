//! FFmpeg reports many faults only in its log, so we listen to it instead of printing it.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use ffmpeg_next::ffi;

#[cfg(all(target_arch = "x86_64", not(windows)))]
type Arguments = *mut ffi::__va_list_tag;
#[cfg(not(all(target_arch = "x86_64", not(windows))))]
type Arguments = ffi::va_list;

/// An error that FFmpeg logged.
pub(super) struct Complaint {
    /// The address of the context that logged it.
    pub sender: usize,
    pub text: String,
}

thread_local! {
    static FIRST_COMPLAINT: RefCell<Option<Complaint>> = const { RefCell::new(None) };
}

/// Runs `call`, and returns with its result the first error that it logged on this thread.
pub(super) fn listening<T>(call: impl FnOnce() -> T) -> (T, Option<Complaint>) {
    install();
    FIRST_COMPLAINT.take();
    (call(), FIRST_COMPLAINT.take())
}

/// Runs a call that returns an FFmpeg code, and explains a failure in FFmpeg's own words.
pub(super) fn explained(call: impl FnOnce() -> c_int) -> Result<(), String> {
    let (code, complaint) = listening(call);
    super::check(code).map(drop).map_err(|error| complaint.map_or_else(|| error.to_string(), |logged| logged.text))
}

pub(super) fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // Until this is called, FFmpeg's own errors display as nothing.
        ffmpeg_next::error::register_all();
        // SAFETY: `on_log` has the callback's signature and lives forever.
        unsafe { ffi::av_log_set_callback(Some(on_log)) }
    });
}

/// Marks the `opaque` field of our own decoders, which points to one of these.
#[derive(Default)]
pub(super) struct Concealed(pub AtomicBool);

unsafe extern "C" fn on_log(sender: *mut c_void, level: c_int, format: *const c_char, arguments: Arguments) {
    if level > ffi::AV_LOG_INFO {
        return;
    }
    // SAFETY: FFmpeg passes a valid format string with its arguments, and a sender that is null or starts with
    // its class. Every decoder in this process is ours, and its `opaque` is null or a `Concealed` that outlives it.
    unsafe {
        // A threaded decoder can hand out a frame before flagging it, so this message is the only sure sign.
        if CStr::from_ptr(format).to_bytes().starts_with(b"concealing")
            && !sender.is_null()
            && *sender.cast::<*const ffi::AVClass>() == ffi::avcodec_get_class()
            && let Some(flag) = (*sender.cast::<ffi::AVCodecContext>()).opaque.cast::<Concealed>().as_ref()
        {
            flag.0.store(true, Ordering::Relaxed);
        }
        if level <= ffi::AV_LOG_ERROR {
            let mut line = [0; 256];
            ffi::av_log_format_line2(sender, level, format, arguments, line.as_mut_ptr(), 256, &mut 0);
            let text = CStr::from_ptr(line.as_ptr()).to_string_lossy().trim().replace('\n', " ");
            let _ = FIRST_COMPLAINT.try_with(|first| {
                first.borrow_mut().get_or_insert(Complaint { sender: sender.addr(), text });
            });
        }
    }
}
