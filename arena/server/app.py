"""Puts the routes together, and turns errors into answers."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.server import (
    battle_routes,
    call_routes,
    leaderboard,
    operator_routes,
    pages,
    review_routes,
)
from arena.server.context import Context
from arena.server.guards import Guards
from arena.shipped import SHIPPED
from arena.study.refusals import Busy, NotFound, OutOfTurn, Refusal

_STATUS = {NotFound: 404, OutOfTurn: 409, Busy: 503}


def create_app(context: Context) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.context = context
    app.add_middleware(Guards)
    app.mount("/static", StaticFiles(directory=SHIPPED / "web" / "static"))
    for router in (
        pages.router,
        leaderboard.router,
        battle_routes.router,
        call_routes.router,
        operator_routes.sign_in_router,
        operator_routes.router,
        review_routes.router,
    ):
        app.include_router(router)

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.exception_handler(Refusal)
    def on_refusal(request: Request, error: Refusal) -> Response:
        return _error(request, _STATUS[type(error)], str(error))

    @app.exception_handler(HTTPException)
    def on_http_error(request: Request, error: HTTPException) -> Response:
        return _error(request, error.status_code, error.detail)

    @app.exception_handler(RequestValidationError)
    def on_bad_request(request: Request, error: RequestValidationError) -> Response:
        causes = (f"{problem['loc'][-1]}: {problem['msg']}" for problem in error.errors())
        return _error(request, 422, "; ".join(causes))

    @app.exception_handler(operator_routes.NotSignedIn)
    def on_not_signed_in(request: Request, error: Exception) -> Response:
        if request.url.path.startswith("/api/"):
            return _error(request, 401, "This needs the operator's token.")
        return pages.render(request, "operator_sign_in.html", 401)

    return app


def _error(request: Request, status: int, message: str) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    return pages.render(request, "error.html", status, message=message)
