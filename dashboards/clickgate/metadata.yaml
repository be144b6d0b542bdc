{version: 1.0.0, type: assets, timestamp: '2026-12-25T00:00:00+00:00'}
