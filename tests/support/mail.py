from email import message_from_bytes, policy


class Inbox(list):
    """A handler for aiosmtpd."""

    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"
