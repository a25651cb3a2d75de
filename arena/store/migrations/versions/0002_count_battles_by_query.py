"""Drops the running counts of battles, and adds the indexes that counting by query needs."""

from alembic import op

revision = "0002"
down_revision = "0001"

_STATUS = ["closed_at", "void_reason", "participant_id", "created_at", "id"]


def upgrade() -> None:
    op.drop_table("tally")
    op.drop_index("ix_battle_open", "battle")
    op.drop_column("battle", "pool")
    op.drop_column("battle", "counted")
    op.create_index("ix_battle_open", "battle", ["closed_at", "created_at"])
    op.create_index(
        "ix_battle_scenario",
        "battle",
        ["is_clip", "pilot", "scenario", "agent_a", "agent_b", *_STATUS],
    )
    op.create_index(
        "ix_battle_pair", "battle", ["is_clip", "pilot", "agent_a", "agent_b", *_STATUS]
    )
