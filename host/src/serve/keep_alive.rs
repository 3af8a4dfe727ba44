//! Some clients give up on a response that sends nothing for a minute, and a person may take longer to approve.

use std::pin::Pin;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use tokio::time::timeout;

const PAUSE: Duration = Duration::from_secs(10);

type Answer = Pin<Box<dyn Future<Output = Response> + Send>>;

/// A slow JSON answer starts early, with white space. So it stays JSON for a client that reads no event stream.
pub async fn padded(mut answer: Answer) -> Response {
    if let Ok(response) = timeout(PAUSE, &mut answer).await {
        return response;
    }
    let pieces = stream::unfold(Some((answer, Duration::ZERO)), async |waiting| {
        let (mut answer, pause) = waiting?;
        Some(match timeout(pause, &mut answer).await {
            Ok(response) => (axum::body::to_bytes(response.into_body(), usize::MAX).await, None),
            Err(_) => (Ok(Bytes::from_static(b" ")), Some((answer, PAUSE))),
        })
    });
    ([(header::CONTENT_TYPE, "application/json")], Body::from_stream(pieces)).into_response()
}
