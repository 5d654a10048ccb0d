"""Facts about the four intrusion-detection sets: their columns, and the family of every attack."""

KDD_FEATURES = """
    duration protocol_type service flag src_bytes dst_bytes land wrong_fragment urgent hot num_failed_logins
    logged_in num_compromised root_shell su_attempted num_root num_file_creations num_shells num_access_files
    num_outbound_cmds is_host_login is_guest_login count srv_count serror_rate srv_serror_rate rerror_rate
    srv_rerror_rate same_srv_rate diff_srv_rate srv_diff_host_rate dst_host_count dst_host_srv_count
    dst_host_same_srv_rate dst_host_diff_srv_rate dst_host_same_src_port_rate dst_host_srv_diff_host_rate
    dst_host_serror_rate dst_host_srv_serror_rate dst_host_rerror_rate dst_host_srv_rerror_rate
"""

# Authors differ on httptunnel, worm and the two snmp attacks. All four count as R2L here.
KDD_FAMILIES = {
    "Normal": "normal",
    "DoS": "apache2, back, land, mailbomb, neptune, pod, processtable, smurf, teardrop, udpstorm",
    "Probe": "ipsweep, mscan, nmap, portsweep, saint, satan",
    "R2L": "ftp_write, guess_passwd, httptunnel, imap, multihop, named, phf, sendmail, snmpgetattack, "
    "snmpguess, spy, warezclient, warezmaster, worm, xlock, xsnoop",
    "U2R": "buffer_overflow, loadmodule, perl, ps, rootkit, sqlattack, xterm",
}

# The four raw files have no header.
UNSW_RAW_COLUMNS = """
    srcip sport dstip dsport proto state dur sbytes dbytes sttl dttl sloss dloss service sload dload spkts
    dpkts swin dwin stcpb dtcpb smeansz dmeansz trans_depth res_bdy_len sjit djit stime ltime sintpkt dintpkt
    tcprtt synack ackdat is_sm_ips_ports ct_state_ttl ct_flw_http_mthd is_ftp_login ct_ftp_cmd ct_srv_src
    ct_srv_dst ct_dst_ltm ct_src_ltm ct_src_dport_ltm ct_dst_sport_ltm ct_dst_src_ltm attack_cat label
"""

UNSW_FAMILIES = {
    "Normal": "Normal",
    "Analysis": "Analysis",
    "Backdoor": "Backdoor, Backdoors",
    "DoS": "DoS",
    "Exploits": "Exploits",
    "Fuzzers": "Fuzzers",
    "Generic": "Generic",
    "Reconnaissance": "Reconnaissance",
    "Shellcode": "Shellcode",
    "Worms": "Worms",
}

CIC_FAMILIES = {
    "Normal": "BENIGN",
    "Bot": "Bot",
    "Brute Force": "FTP-Patator, SSH-Patator",
    "DDoS": "DDoS",
    "DoS": "DoS GoldenEye, DoS Hulk, DoS Slowhttptest, DoS slowloris",
    "Heartbleed": "Heartbleed",
    "Infiltration": "Infiltration",
    "PortScan": "PortScan",
    "Web Attack": "Web Attack - Brute Force, Web Attack - Sql Injection, Web Attack - XSS",
}
