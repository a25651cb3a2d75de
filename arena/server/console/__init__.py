"""The console: pages and API routes for operators, reviewers and analysts."""
