//! Concurrent tasks inside one program, polled in a fixed order.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

/// Runs both until one ends, and drops the other. `first` is polled first.
pub async fn race<T>(first: impl Future<Output = T>, second: impl Future<Output = T>) -> T {
    let (mut first, mut second) = (pin!(first), pin!(second));
    poll_fn(|context| match first.as_mut().poll(context) {
        Poll::Pending => second.as_mut().poll(context),
        ready => ready,
    })
    .await
}

/// Runs every job that `arrival` gives, the oldest first, for ever.
pub async fn run_jobs<T, F: Future<Output = ()>>(mut arrival: impl FnMut() -> Option<F>) -> T {
    let mut jobs = Vec::new();
    poll_fn(|context| {
        jobs.extend(std::iter::from_fn(&mut arrival).map(Box::pin));
        jobs.retain_mut(|job| job.as_mut().poll(context).is_pending());
        Poll::Pending
    })
    .await
}
