"""Replaces each call's packed measurements with the summary from its latest annotation."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_column("call", "measured")
    op.add_column("call", sa.Column("measured", sa.JSON(none_as_null=True), nullable=True))
    call = sa.table("call", sa.column("id"), sa.column("measured"))
    annotation = sa.table(
        "annotation",
        sa.column("id"),
        sa.column("call_id"),
        sa.column("kind"),
        sa.column("content", sa.JSON),
    )
    latest_summary = (
        sa.select(annotation.c.content["summary"])
        .where(annotation.c.call_id == call.c.id, annotation.c.kind == "measurements")
        .order_by(annotation.c.id.desc())
        .limit(1)
    )
    op.execute(call.update().values(measured=latest_summary.scalar_subquery()))
