"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "account",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("token_hash", sa.String(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_account")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_account_token_hash")),
    )
    op.create_table(
        "auditentry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("detail", sa.String(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_auditentry")),
    )
    op.create_index(op.f("ix_auditentry_action"), "auditentry", ["action"], unique=False)
    op.create_index(op.f("ix_auditentry_subject"), "auditentry", ["subject"], unique=False)
    op.create_table(
        "login",
        sa.Column("cookie_hash", sa.String(), nullable=False),
        sa.Column("token_hash", sa.String(), nullable=False),
        sa.Column("expires_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("cookie_hash", name=op.f("pk_login")),
    )
    op.create_table(
        "participant",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("token_hash", sa.String(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("pilot", sa.Boolean(), nullable=False),
        sa.Column("microphone_checked", sa.Boolean(), nullable=False),
        sa.Column("declined", sa.Boolean(), nullable=False),
        sa.Column("screened", sa.Boolean(), nullable=False),
        sa.Column("failed_check", sa.String(), nullable=True),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("shared_browser", sa.Boolean(), nullable=False),
        sa.Column("standing", sa.String(), nullable=False),
        sa.Column("pay_withheld", sa.Boolean(), nullable=False),
        sa.Column("earned_code", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_participant")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_participant_token_hash")),
    )
    op.create_index(op.f("ix_participant_created_at"), "participant", ["created_at"], unique=False)
    op.create_index(op.f("ix_participant_standing"), "participant", ["standing"], unique=False)
    op.create_table(
        "paybatch",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("format", sa.String(), nullable=False),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_paybatch")),
    )
    op.create_table(
        "setting",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_setting")),
    )
    op.create_table(
        "snapshot",
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_snapshot")),
    )
    op.create_table(
        "tally",
        sa.Column("pool", sa.String(), nullable=False),
        sa.Column("scenario", sa.String(), nullable=False),
        sa.Column("agent_a", sa.String(), nullable=False),
        sa.Column("agent_b", sa.String(), nullable=False),
        sa.Column("battles", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("pool", "scenario", "agent_a", "agent_b", name=op.f("pk_tally")),
    )
    op.create_table(
        "worker",
        sa.Column("replica", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("lane", sa.Integer(), nullable=False),
        sa.Column("port", sa.Integer(), nullable=False),
        sa.Column("status", sa.JSON(), nullable=False),
        sa.Column("seen_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("replica", "role", "lane", name=op.f("pk_worker")),
    )
    op.create_table(
        "battle",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("participant_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("scenario", sa.String(), nullable=False),
        sa.Column("variant", sa.String(), nullable=False),
        sa.Column("agent_a", sa.String(), nullable=False),
        sa.Column("agent_b", sa.String(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("closed_at", sa.Float(), nullable=True),
        sa.Column("void_reason", sa.String(), nullable=True),
        sa.Column("chance", sa.Float(), nullable=True),
        sa.Column("pilot", sa.Boolean(), nullable=False),
        sa.Column("is_clip", sa.Boolean(), nullable=False),
        sa.Column("pool", sa.String(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["agent_a"], ["snapshot.hash"], name=op.f("fk_battle_agent_a")),
        sa.ForeignKeyConstraint(["agent_b"], ["snapshot.hash"], name=op.f("fk_battle_agent_b")),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participant.id"], name=op.f("fk_battle_participant_id")
        ),
        sa.ForeignKeyConstraint(["scenario"], ["snapshot.hash"], name=op.f("fk_battle_scenario")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_battle")),
    )
    op.create_index("ix_battle_open", "battle", ["closed_at", "pool", "created_at"], unique=False)
    op.create_index(op.f("ix_battle_participant_id"), "battle", ["participant_id"], unique=False)
    op.create_table(
        "call",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("purpose", sa.String(), nullable=False),
        sa.Column("scenario", sa.String(), nullable=False),
        sa.Column("variant", sa.String(), nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("started_at", sa.Float(), nullable=False),
        sa.Column("ended_at", sa.Float(), nullable=True),
        sa.Column("ending", sa.String(), nullable=True),
        sa.Column("detail", sa.String(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=True),
        sa.Column("cost", sa.Float(), nullable=True),
        sa.Column("processed", sa.Boolean(), nullable=False),
        sa.Column("examined", sa.Boolean(), nullable=False),
        sa.Column("audio_until", sa.Float(), nullable=True),
        sa.Column("kept", sa.String(), nullable=False),
        sa.Column("erased", sa.Boolean(), nullable=False),
        sa.Column("stored", sa.Boolean(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=True),
        sa.Column("automatic_verdict", sa.String(), nullable=True),
        sa.Column("decided_by", sa.String(), nullable=True),
        sa.Column("needs_reviewer", sa.Boolean(), nullable=False),
        sa.Column("failure_kind", sa.String(), nullable=True),
        sa.Column("leaked", sa.Boolean(), nullable=False),
        sa.Column("spoiled", sa.Boolean(), nullable=False),
        sa.Column("measured", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["agent"], ["snapshot.hash"], name=op.f("fk_call_agent")),
        sa.ForeignKeyConstraint(["scenario"], ["snapshot.hash"], name=op.f("fk_call_scenario")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_call")),
    )
    op.create_index(op.f("ix_call_agent"), "call", ["agent"], unique=False)
    op.create_index(op.f("ix_call_examined"), "call", ["examined"], unique=False)
    op.create_index(op.f("ix_call_needs_reviewer"), "call", ["needs_reviewer"], unique=False)
    op.create_index(op.f("ix_call_processed"), "call", ["processed"], unique=False)
    op.create_index(op.f("ix_call_purpose"), "call", ["purpose"], unique=False)
    op.create_index(op.f("ix_call_started_at"), "call", ["started_at"], unique=False)
    op.create_index(op.f("ix_call_stored"), "call", ["stored"], unique=False)
    op.create_table(
        "consent",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("participant_id", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("may_publish", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participant.id"], name=op.f("fk_consent_participant_id")
        ),
        sa.ForeignKeyConstraint(["version"], ["snapshot.hash"], name=op.f("fk_consent_version")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_consent")),
    )
    op.create_index(op.f("ix_consent_participant_id"), "consent", ["participant_id"], unique=False)
    op.create_table(
        "earning",
        sa.Column("participant_id", sa.String(), nullable=False),
        sa.Column("earned_by", sa.String(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("is_due", sa.Boolean(), nullable=False),
        sa.Column("batch_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["batch_id"], ["paybatch.id"], name=op.f("fk_earning_batch_id")),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participant.id"], name=op.f("fk_earning_participant_id")
        ),
        sa.PrimaryKeyConstraint("participant_id", "earned_by", name=op.f("pk_earning")),
    )
    op.create_index(op.f("ix_earning_batch_id"), "earning", ["batch_id"], unique=False)
    op.create_index(op.f("ix_earning_earned_by"), "earning", ["earned_by"], unique=False)
    op.create_table(
        "lease",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("participant_id", sa.String(), nullable=True),
        sa.Column("expires_at", sa.Float(), nullable=False),
        sa.Column("leave_requested", sa.Boolean(), nullable=False),
        sa.Column("replica", sa.String(), nullable=False),
        sa.Column("lane", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participant.id"], name=op.f("fk_lease_participant_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lease")),
    )
    op.create_table(
        "recruit",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("identity", sa.String(), nullable=True),
        sa.Column("token_hash", sa.String(), nullable=True),
        sa.Column("used_by", sa.String(), nullable=True),
        sa.Column("participant_id", sa.String(), nullable=True),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participant.id"], name=op.f("fk_recruit_participant_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_recruit")),
        sa.UniqueConstraint("identity", name=op.f("uq_recruit_identity")),
        sa.UniqueConstraint("participant_id", name=op.f("uq_recruit_participant_id")),
    )
    op.create_index(op.f("ix_recruit_token_hash"), "recruit", ["token_hash"], unique=False)
    op.create_table(
        "screeningtry",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("participant_id", sa.String(), nullable=False),
        sa.Column("check", sa.String(), nullable=False),
        sa.Column("task", sa.JSON(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=True),
        sa.Column("findings", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participant.id"], name=op.f("fk_screeningtry_participant_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_screeningtry")),
    )
    op.create_index(
        op.f("ix_screeningtry_participant_id"), "screeningtry", ["participant_id"], unique=False
    )
    op.create_table(
        "waiter",
        sa.Column("participant_id", sa.String(), nullable=False),
        sa.Column("since", sa.Float(), nullable=False),
        sa.Column("expires_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participant.id"], name=op.f("fk_waiter_participant_id")
        ),
        sa.PrimaryKeyConstraint("participant_id", name=op.f("pk_waiter")),
    )
    op.create_table(
        "annotation",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("call_id", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["call_id"], ["call.id"], name=op.f("fk_annotation_call_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_annotation")),
    )
    op.create_index(op.f("ix_annotation_call_id"), "annotation", ["call_id"], unique=False)
    op.create_index("ix_annotation_kind", "annotation", ["kind", "call_id"], unique=False)
    op.create_table(
        "attempt",
        sa.Column("battle_id", sa.String(), nullable=False),
        sa.Column("side", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("call_id", sa.String(), nullable=False),
        sa.Column("believed_completed", sa.String(), nullable=True),
        sa.Column("learned", sa.String(), nullable=True),
        sa.Column("learned_right", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(["battle_id"], ["battle.id"], name=op.f("fk_attempt_battle_id")),
        sa.ForeignKeyConstraint(["call_id"], ["call.id"], name=op.f("fk_attempt_call_id")),
        sa.PrimaryKeyConstraint("battle_id", "side", "number", name=op.f("pk_attempt")),
        sa.UniqueConstraint("call_id", name=op.f("uq_attempt_call_id")),
    )
    op.create_table(
        "clippart",
        sa.Column("battle_id", sa.String(), nullable=False),
        sa.Column("part", sa.String(), nullable=False),
        sa.Column("call_id", sa.String(), nullable=False),
        sa.Column("start", sa.Float(), nullable=False),
        sa.Column("end", sa.Float(), nullable=False),
        sa.Column("began_at", sa.Float(), nullable=True),
        sa.Column("heard", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["battle_id"], ["battle.id"], name=op.f("fk_clippart_battle_id")),
        sa.ForeignKeyConstraint(["call_id"], ["call.id"], name=op.f("fk_clippart_call_id")),
        sa.PrimaryKeyConstraint("battle_id", "part", name=op.f("pk_clippart")),
    )
    op.create_table(
        "vote",
        sa.Column("battle_id", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("choice", sa.String(), nullable=False),
        sa.Column("comment", sa.String(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["battle_id"], ["battle.id"], name=op.f("fk_vote_battle_id")),
        sa.PrimaryKeyConstraint("battle_id", name=op.f("pk_vote")),
    )
