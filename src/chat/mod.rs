//! Carries `@agent` messages from comments to the agent.
