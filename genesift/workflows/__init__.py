"""A folder for each job that a user asks for. Each joins the layers below."""
