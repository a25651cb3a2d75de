"""Reads tables as people save them: CSV, TSV, JSON, JSON Lines or XLSX."""
