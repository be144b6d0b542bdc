"""Streams from Kafka into STG, and sends files to Kafka."""
