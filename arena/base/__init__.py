"""What every package needs: errors, files, logs and templates."""
