//! The browser editor: an HTTP server on loopback, and the page that it serves.
