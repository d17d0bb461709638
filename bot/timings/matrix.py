"""How long the Matrix adapter waits for things, in seconds."""

from dataclasses import dataclass

from bot.backoff import Backoff


@dataclass(frozen=True, slots=True)
class MatrixTimings:
    retry: Backoff = Backoff(0.5, 30)
    retries: int = 8
    """How often a failed request is repeated. With the pauses of `retry`, that is a minute and a half."""
    request_timeout: float = 60
    long_request_timeout: float = 300
    """For uploads and the first sync, which nio would leave without a time-out."""
    web_timeout: float = 30
    default_retry_after: float = 5
    rate_limit_wait: float = 30
    """The longest `retry_after` that a message waits out in the queue. With a longer one, the send fails."""
    account_error_retry: float = 60
    sync_poll: float = 5
    sync_overdue: float = 15
    """How long the bot waits for a sync's answer beyond the time-out that it asked for."""
    history_wait: float = 3
    """How long all rooms wait for one room's history, so that a person's commands keep their order."""
    key_wait: float = 10
    """How long an encrypted message waits for its key. The room's later messages wait behind it."""
    decryption_notice_wait: float = 10
    direct_room_wait: float = 30
    replies_before_leaving: float = 60
    work_at_stop: float = 2
    fallback_key_interval: float = 3600
    """The least time between new fallback keys. Only the last two are kept, so each discards an older one."""
    avatar_timeout: float = 10
    signing_timeout: float = 20
    signing_retry: float = 30
    signing_recheck: float = 600
    """How often the bot checks whether another client has reset the account's cross-signing keys."""
    approval_poll: float = 3
    approval_timeout: float = 600
    login_lock_timeout: float = 90
