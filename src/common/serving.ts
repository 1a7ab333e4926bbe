/** Whether this process listens on a port, which keeps it alive. */
export const isServing = () => process.getActiveResourcesInfo().includes('TCPServerWrap');
