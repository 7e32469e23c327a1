"""The network: one policy and one client, over thin transports. A command starts at `Context.fetch`."""

from pybash.net.messages import NetworkError, Request, Response, Upload
from pybash.net.policy import Network
from pybash.net.urls import Url

__all__ = ["Network", "NetworkError", "Request", "Response", "Upload", "Url"]
