/** Requests to the program, with the token that lets this page in. */

import type { Login } from "./types";

const TOKEN_KEY = "token";

/** An answer with an error status. A request that gets no answer throws a `TypeError`. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export type Parameters = Record<string, string | number | boolean | undefined>;

function headersWith(token: string): HeadersInit {
  return { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
}

async function request(route: string, init: RequestInit): Promise<Response> {
  const headers = headersWith(localStorage.getItem(TOKEN_KEY) ?? "");
  const response = await fetch(`api/${route}`, { ...init, headers });
  if (!response.ok) {
    throw new Refusal(response.status, await response.text());
  }
  return response;
}

export function getResponse(route: string, parameters: Parameters, signal?: AbortSignal) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return request(`${route}?${search}`, { signal });
}

export async function get<T>(route: string, parameters: Parameters = {}, signal?: AbortSignal) {
  return (await (await getResponse(route, parameters, signal)).json()) as T;
}

export function postResponse(route: string, body: object, signal?: AbortSignal) {
  return request(route, { method: "POST", body: JSON.stringify(body), signal });
}

export async function post<T>(route: string, body: object = {}, signal?: AbortSignal) {
  return (await (await postResponse(route, body, signal)).json()) as T;
}

export async function postFile<T>(route: string, file: File) {
  const search = new URLSearchParams({ name: file.name });
  return (await (await request(`${route}?${search}`, { method: "POST", body: file })).json()) as T;
}

/** Whether the page has a token, which may be that of a program that has gone. */
export function hasToken(): boolean {
  return localStorage.getItem(TOKEN_KEY) !== null;
}

/** Takes a token or a one-time code out of the address, and keeps the token for all tabs. */
export async function logIn(): Promise<void> {
  const [, isCode, secret] = location.hash.match(/^#(code=)?([0-9a-f]+)$/) ?? [];
  if (secret === undefined) {
    return;
  }
  history.replaceState(null, "", location.pathname);
  const token = isCode ? (await post<Login>("login", { code: secret })).token : secret;
  // An address from an earlier run must not replace the token that other tabs are using.
  if (token !== null && (await fetch("api/state", { headers: headersWith(token) })).ok) {
    localStorage.setItem(TOKEN_KEY, token);
  }
}

/** The words for an error that a request has thrown. */
export function describe(error: unknown): string {
  return error instanceof Refusal ? error.message : "Chunkwright does not answer.";
}
