"""Alembic's entry point. `Database.migrate` hands it a connection whose transaction it owns."""

from alembic import context

from verdict.server.database import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True
)
context.run_migrations()
