//! The sound device, opened and reopened on a thread of its own so that it can never hold up the machine.

use crate::hardware::speaker::SAMPLE_RATE;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

const RETRY_INTERVAL: Duration = Duration::from_secs(10);
/// The device's own default can be seconds deep.
const BUFFER_FRAMES: u32 = 1_024;

pub enum DeviceEvent {
    /// Where to put mono samples, and at what rate.
    Ready(rtrb::Producer<f32>, u32),
    Missing(&'static str),
}

pub fn start() -> Receiver<DeviceEvent> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || keep_open(&sender));
    receiver
}

fn keep_open(messages: &Sender<DeviceEvent>) -> Option<()> {
    #[cfg(target_os = "linux")]
    silence_alsa_errors();
    loop {
        let (failures, failed) = channel();
        let Some((stream, ready)) = open(&failures) else {
            messages.send(DeviceEvent::Missing("no sound device")).ok()?;
            std::thread::sleep(RETRY_INTERVAL);
            continue;
        };
        messages.send(ready).ok()?;
        failed.recv().ok()?;
        messages.send(DeviceEvent::Missing("the sound device has gone")).ok()?;
        drop(stream);
        std::thread::sleep(RETRY_INTERVAL / 10);
    }
}

/// With no device, libasound would print eight lines of its own.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "cpal does not wrap this call")]
fn silence_alsa_errors() {
    unsafe extern "C" {
        fn snd_lib_error_set_handler(handler: extern "C" fn()) -> std::ffi::c_int;
    }
    extern "C" fn ignore() {}
    // SAFETY: cpal links libasound. In the C calling convention a handler may leave its arguments unread.
    unsafe { snd_lib_error_set_handler(ignore) };
}

fn open(failures: &Sender<()>) -> Option<(Stream, DeviceEvent)> {
    let device = cpal::default_host().default_output_device()?;
    let default = device.default_output_config().ok()?;
    let rates = [SAMPLE_RATE, default.sample_rate()];
    let choices = rates.map(|rate| [(rate, BufferSize::Fixed(BUFFER_FRAMES)), (rate, BufferSize::Default)]);
    choices.into_iter().flatten().find_map(|(sample_rate, buffer_size)| {
        let config = StreamConfig { channels: default.channels(), sample_rate, buffer_size };
        // A quarter of a second bounds the lag when the device's clock is slower than ours.
        let (producer, consumer) = rtrb::RingBuffer::new(sample_rate as usize / 4);
        let build = match default.sample_format() {
            SampleFormat::I16 => build::<i16>,
            SampleFormat::U16 => build::<u16>,
            SampleFormat::I32 => build::<i32>,
            _ => build::<f32>,
        };
        let stream = build(&device, config, consumer, failures.clone())?;
        stream.play().ok()?;
        Some((stream, DeviceEvent::Ready(producer, sample_rate)))
    })
}

fn build<S: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut ring: rtrb::Consumer<f32>,
    failures: Sender<()>,
) -> Option<Stream> {
    let channels = usize::from(config.channels.max(1));
    let fill = move |frames: &mut [S], _: &_| {
        for frame in frames.chunks_mut(channels) {
            frame.fill(S::from_sample(ring.pop().unwrap_or(0.0)));
        }
    };
    let on_error = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            failures.send(()).ok();
        }
    };
    device.build_output_stream(config, fill, on_error, None).ok()
}
