"""What every layer needs: errors, ids, files and the strict document reader."""
